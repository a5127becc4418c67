# Files of per-example scores. Case, spaces, hyphens and underscores in a header do not matter.

# In a score's name, these say nothing beyond its metric.
fillers: [score, scores, mean, avg, average, value, rate, mm, "%", "↑", "↓"]

# The names of scores that a report may use, where the manifest declares none.
usual: [acc_norm, prompt_level_strict_acc, inst_level_strict_acc, prompt_level_loose_acc,
        inst_level_loose_acc]

# How reports spell a filter, or the rest of a score's name. Alone, `norm` means other things.
labels:
  strict-match: [strict-match, strict]
  flexible-extract: [flexible-extract, flexible, flex]
  norm: []

# Words that stand for a score. A column must keep to one line of them.
words:
  - {c: 1, p: 0.5, i: 0, n: 0}  # Inspect's correct, partial, incorrect and no answer
  - {"yes": 1, "no": 0, y: 1, n: 0, correct: 1, incorrect: 0, right: 1, wrong: 0, partial: 0.5,
     pass: 1, passed: 1, fail: 0, failed: 0, success: 1, failure: 0}
  - {win: 1, won: 1, tie: 0.5, draw: 0.5, loss: 0, lose: 0, lost: 0}

# The name of a score, and the headers that it has. Any metric's name is also a header.
headers:
  instruction-level accuracy: [follow_instruction_list]
  prompt-level accuracy: [follow_all_instructions]
  pass@1: [passed, is_passed, solved, is_solved, graded_list]
  win rate: [preference]
  accuracy: [correct, is_correct, correctness]

# Other columns, the likeliest first.
id: [doc_id, task_id, question_id, problem_id, sample_id, instance_id, case_id, case, id]
question: [doc.question, doc.problem, doc.prompt, doc.query, arguments.gen_args_0.arg_0,
           prompt, question, instruction, input, problem]
target: [target, ground_truth, gold, reference]
answer: [filtered_resps, response, completion, output_2, model_output, output, generation,
         model_answer, prediction]

# The ids of rows that sum up the others.
summaries: [mean, average, avg, median, std, stdev, sd, min, max, total, overall]

# What a harness stores where it could not take an answer out of the output.
no_answer: ["[invalid]", "[invalidanswer]", "[]", "[none]", "<empty>"]

# For guessing. A table of scores has a column that names the case, and none that counts steps.
case: [case_name, patient, patient_id, subject, subject_id, image, image_id, image_name, img, volume,
       scan, file, filename, file_name, sample, example_id, qid, query_id]
steps: [epoch, step, iter, iteration, global_step]
parts: [class, label, organ, structure, region, roi, tissue, category, subset, language, task]
per_example: [per, case, cases, percase, casewise, individual]  # in the file's name
