# Much of the customer's data or work is gone.
words:
  life_work: [data, files, photos, pictures, documents, records, work, projects, emails, notes, backups]
  data_loss_hint:
    - lose|loss|gone|deleted|wipe|erased|disappear|vanish|missing|overwrite|corrupt|destroy|empty|purged
    - perdu|perdus|perdues|perte|disparu|efface|effaces|effacees|supprime|supprimes|supprimees|vide|perdi
    - perdido|perdimos|borrado|borraron|borro|desaparecieron|desaparecido|perdemos|sumiram|sumiu|apagou
    - apagados|weg|verloren|geloscht|verschwunden|datenverlust

signals:
  data_loss:
    description: Much is gone, or gone for good.
    patterns:
      - all of? <my> ~2 <life_work> ~3 gone|wiped|erased|disappeared|vanished|deleted
      - lost|wiped|erased|deleted all of? <my> ~2 <life_work>
      - overwrote|wiped|erased|lost ~2 years of ~2 <life_work>
      - perdu|efface|supprime tous|toutes mes|nos donnees|fichiers|photos|documents
      - perdi|perdimos|perdido|borraron todos|todas mis|nuestros|los datos|archivos|fotos|documentos
      - perdi|perdemos|sumiram todos|todas os|as? meus|minhas|nossos dados|arquivos|fotos|documentos
      - alle meine|unsere? daten|dateien|fotos ~2 weg|geloscht|verloren
    unless_anywhere: [<taken_back>]
    encoder: {kind: data_loss, with_wording: 0.1, hints: [<data_loss_hint>], with_hints: 0.8}

  possible_data_loss:
    description: Some signs of lost data, or a report that the customer is unsure of.
    includes: [data_loss]
    even_if: [uncertain]
    unless_anywhere: [<taken_back>]
    encoder: {kind: data_loss, alone: 0.1}
