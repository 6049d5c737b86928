"""Questions put to a family: behaviors, predictions, experiments, interventions."""
