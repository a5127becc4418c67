# Words that help one stage each. Unlike those in words.yaml they stay unknown, so that they still
# cast doubt where they may qualify a number, as in `the tuned random forest`.

# Explains a metric's scale: `an AUC of 0.5 means chance`.
explains: [ranges, range, ranging, lies, between, perfect, perfectly, random, randomly, worst, possible,
           closer, means, meaning, indicates, indicate, indicating, represents, representing,
           signifies, implies, corresponds, equivalent, denotes, being, considered]
# The split that follows one of these is where the model was made, not where it was scored.
fitting: [trained, retrained, fit, fitted, refit, fitting, tuned, tune, fine tuned, chosen,
          chose, selected, picked, optimized, optimised, calibrated, pretrained, learned, built, used, reserved, allocated]
# Says that a number is the size of a set.
size: [size, n, count, number, total, instances, images]
# Makes a part of the count before it: `9 test images per class`.
partial: [per, each, that, which, were, are, with, where, whose]
# What the classes of a task are called.
kinds: [classes, categories, labels, genres, species, breeds, emotions, activities, topics, digits]
# With one of `kinds`, says that a table shows only some of its rows.
excerpt: [top, selected, some, subset, excerpt, truncated, first, few, best, worst, weakest, hardest, frequent,
          common, largest, smallest]
several: [three, four, five, six, seven, eight, nine, ten, eleven, twelve, twenty]
# What an author chooses by a metric, and the words for so choosing: `the depth that maximises F1`.
tunable: [learning rate, lr, alpha, lambda, gamma, dropout, depth, weight, weight decay, temperature, batch size]
selects: [optimal, optimum, maximise, maximize, maximises, maximizes, maximised, maximized, maximising, maximizing,
          minimise, minimize, minimises, minimizes, minimised, minimized, minimising, minimizing, optimising,
          optimizing, optimises, optimizes]
# Is said of a metric's values, and is not one: `the variance of the accuracy`.
statistic: [variance, p value]
# Grades a band of a metric's scale: `AUC > 0.9: excellent`.
rating: [excellent, outstanding, perfect, very, good, strong, substantial, acceptable, moderate, fair, weak, poor,
         slight, bad, fail]
# Marks a number as the size of a difference, wherever it stands before it.
margin: [margin, gap, gaps, difference, differences]
# Says how many answers were right: `correctly classifies 93% of the images`.
correctly: [correctly classified, correctly classifies, correctly classify, correctly classifying,
            correctly predicted, correctly predicts, correctly predict, correctly predicting]
# After a class's name, makes it the name of the task: `fraud detection`.
task: [detection, classification, prediction, recognition, identification, screening, diagnosis, analysis, data, dataset]
