"""Word similarity and relatedness, as RUSSE 2015 and Naeval score them."""
