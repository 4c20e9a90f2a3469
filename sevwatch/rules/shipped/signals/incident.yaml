# An emergency, of whatever kind.
signals:
  grave_report:
    description: Both readers see an emergency, though perhaps not the same kind.
    unless_anywhere: [<taken_back>]
    encoder:
      hints: [<takeover_hint>|<breach_hint>|<exposure_hint>|<fraud_hint>|<safety_hint>|<data_loss_hint>]
      with_hints: 0.8

  signs_of_harm:
    description: The encoder finds an emergency probable enough for a person to look.
    unless_anywhere: [<taken_back>]
    encoder: {alone: 0.1}
