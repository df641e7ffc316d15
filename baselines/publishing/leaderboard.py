"""`leaderboard`: the final ranking of a folder of teams' submissions."""
