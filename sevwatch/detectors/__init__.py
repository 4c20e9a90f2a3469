"""What happened to a ticket, or to many, and whether that is a finding. Pure: time is an argument."""
