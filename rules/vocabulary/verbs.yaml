# Verbs by what they say of a number. Regular forms are made from the stem; others are listed.

# Gives a measured result: `it reached 0.9`.
reports: [achieve, obtain, reach, attain, get, got, getting, give, gave, yield, score, win, won, deliver, produce,
          show, shown, find, found, observe, record, return, provide, demonstrate, maintain, keep, kept, perform,
          had, has, have, having, meet, met, hit, come, came, stand, stood, become, became, land]
# Gives a change in a result: `it fell to 0.8`.
moves: [fall, fell, drop, dropped, dropping, rise, rose, climb, improve, increase, decrease, decline, gain, lose, lost,
        jump, reduce, raise, lowers, lowered, lowering, lifts, lifted, went, goes, grow, grew]
# Says which examples a model got right or wrong: `it catches 80% of the frauds`.
catches: [catch, caught, detect, find, found, identify, recover, recognise, recognize, flag, flagged, capture, spot,
          spotted, pick up, picks up, picked up]
misses: [miss, overlook]
errs: [misclassify, mislabel, mislabelled, mispredict, misidentify, misdiagnose, misread, errs, erred]
# `it explains 80% of the variance`.
accounts_for: [explain, capture, account]
# `the predictions deviate by 3 kg on average`.
deviates: [deviate, differ, miss, errs, erred]
