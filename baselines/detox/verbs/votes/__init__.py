"""`baselines votes`: human evaluation, from crowd workers' votes to human J and calibration curves."""
