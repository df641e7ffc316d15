"""Word sense induction for Russian, as RUSSE 2018 scores it."""
