# Words for checking a report against itself. Case does not matter, and `*` stands for any ending.

# In a label of a table.
mean: [avg*, average*, mean, ave, aver]
# May be a mean too, if the numbers bear that out.
pooled: [overall, all, total, macro, miou, map, macc]
other_mean: [weighted, micro, geometric, geo, harmonic, median, rank*]
change: [Δ, ∆, △, delta, gain*, improv*, imp, impr, impv, diff, difference*, drop, change, gap, increase, decrease,
         reduction, boost, margin, degradation, vs, rel, relative, lift, uplift, saving*, speedup, speed up]
betterment: [gain*, improv*, imp, impr, impv, boost, margin, lift, uplift, saving*]
speed: [speed*, fast*, accelerat*, throughput]
test: [p value*, pval*, p val]
own: [ours, our, proposed, this work]
# A row that is shown for reference, and does not compete.
reference: [oracle*, upper*, bound, human*, expert*, teacher, ceiling, skyline, topline, ground truth, gt, gold, ideal,
            optimal, real, reference, supervised, full*, joint*, centrali*, offline, dense, original, fp16, fp32,
            bf16, retrain*, clean]
lower_is_better: [err*, loss, time, latency, runtime, cost, memory, fid, lpips, ppl, hd, hd95, asd, assd,
                  distance, rank, regret, forgetting, param*, flops, gflops, macs]

# In a caption.
bold: [bold*, embolden*, highlighted]
best: [best, highest, lowest, top, better, strongest, winner*, maximum, minimum, largest, smallest, higher,
       lower, first]
# Beside `bold`, says that it marks something other than the best of all.
not_best: [significan*, statistical*, p value, t test, wilcoxon, default, chosen, selected, worst, closest, nearest,
           trade off, tradeoff, than, superior, outperform*, difference, distance, close*, among, baseline]
excepting: [exclud*, except, apart from, other than, not counting, ignoring]

# In a sentence.
# Speaks of the author's own method.
author: [we, our, ours, proposed]
# Stands between the two ends of a change: `from 61.2 to 63.9`, `63.9 vs. 61.2`.
then: [to, →, ->, "=>"]
versus: [vs, versus, v.s, compared to, compared with, against]
# Says that a gain is over the best of the other methods.
best_rival: [best, strongest, second, runner up, state of the art, sota, previous*, prior, existing, competitor*]
# The number is of several cells, or is no result of one.
spans: [up to, at least, at most, as much as, rang*, between, on average, averag*, mean, overall, across, median]
