# A report that fits no wording of any one kind, but whose words together sound like an emergency.
signals:
  grave_report:
    description: The words are very grave. Beside a weak signal of some kind, that is enough to page.
    gravity: 38
    unless_anywhere: [<all_clear>, <make_believe>, <engineering>]

  signs_of_harm:
    description: The words are grave enough for a person to look.
    gravity: 30
    unless_anywhere: [<all_clear>, <make_believe>]
