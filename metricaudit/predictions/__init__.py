"""Files of predictions to PredictionSets: formats, labels and joins."""
