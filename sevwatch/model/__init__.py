"""The vocabulary: severities, events, facts, findings and counts. Imports nothing else of ours."""
