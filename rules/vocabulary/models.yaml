# Each list is one kind of model under its usual names, so that `RF` finds a declared `Random Forest`,
# and so that a number about an undeclared model is not taken for the headline model's.
# A name in capitals counts only in capitals.
families:
  - [logistic regression, log reg, logit model, logistic, LR]
  - [linear regression, lin reg, ordinary least squares, OLS]
  - [ridge, ridge regression]
  - [lasso, lasso regression]
  - [elastic net]
  - [random forest, random forests, RF, RFC]
  - [extra trees, extremely randomized trees]
  - [decision tree, decision trees, DT, CART]
  - [gradient boosting, gradient boosted trees, gradient boost, GBM, GBDT, GBT, GB]
  - [hist gradient boosting, histogram gradient boosting, HGB]
  - [xg boost, xgb, extreme gradient boosting]
  - [light gbm, lgbm, lgb]
  - [cat boost]
  - [ada boost]
  - [support vector machine, support vector machines, support vector classifier, svm, svc]
  - [support vector regression, svr]
  - [k nearest neighbors, k nearest neighbours, k nearest neighbor, k nearest neighbour, k neighbors,
     k nn, nearest neighbors, nearest neighbours]
  - [naive bayes, gaussian nb, multinomial nb, gaussian naive bayes, NB, GNB]
  - [linear discriminant analysis, LDA]
  - [quadratic discriminant analysis, QDA]
  - [multilayer perceptron, multi layer perceptron, mlp]
  - [neural network, neural net, artificial neural network, ANN, NN]
  - [deep neural network, DNN]
  - [convolutional neural network, conv net, cnn]
  - [recurrent neural network, rnn]
  - [long short term memory, lstm]
  - [gaussian process]
  - [isolation forest]
others: [bi lstm, gru, tcn, gnn, gcn, transformer, autoencoder, vae, gan, bert, roberta, distil bert,
         albert, deberta, electra, xl net, bio bert, gpt, chat gpt, llama, mistral, gemini, qwen, t5,
         fast text, word2vec, crf, hmm, res net, res next, vgg, vgg net, alex net, le net, google net,
         goog le net, inception, xception, dense net, mobile net, efficient net, conv next, squeeze net,
         vit, swin, u net, yolo, yolov, faster r cnn, mask r cnn, retina net, detr, SSD, arima, sarima,
         prophet, tab net, stacking, voting, bagging, ensemble, perceptron, SGD, human, humans, annotators,
         radiologists, experts, random guessing, random guess, random classifier, random chance, chance,
         chance level, no skill, coin flip, persistence, classical cv, traditional cv, open cv]
trivial:
  majority: [majority class baseline, majority baseline, majority class classifier, majority classifier,
             majority class predictor, majority predictor, always predicting, always answering,
             always guessing, always predicts, predicting the majority, most frequent class,
             most frequent, random order baseline, zero r, zero rule]
  mean: [mean baseline, mean predictor, predicting the mean, always predicting the mean]
  median: [median baseline, median predictor, predicting the median, always predicting the median]
baseline: [baseline, baselines, base line, baseline model, dummy, dummy classifier, dummy regressor,
           naive baseline, trivial baseline, benchmark model]
rival: [best baseline, strongest baseline, best competitor, closest competitor, runner up, second best, next best]
ours: [ours, our model, our method, our approach, our system, our classifier, my model, proposed,
       this work, this study, final model, best model, selected model, chosen model]
