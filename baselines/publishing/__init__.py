"""What an organiser does: reports, comparisons, recorded results, competitions and exports."""
