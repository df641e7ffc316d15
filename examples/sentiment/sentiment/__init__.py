"""An example task: is a review positive?"""
