"""The boards of `report` and `leaderboard`, and their forms."""
