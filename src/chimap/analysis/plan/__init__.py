"""Which analyses a survey calls for. Only the questionnaire's shape and who answered count, never the associations:
a map chosen for its strength would beat chance by construction.
"""
