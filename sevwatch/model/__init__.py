"""The vocabulary: severities, events, facts, findings and counts, and how text is made safe to show.

It imports nothing else of ours, and touches no network, store or clock.
"""
