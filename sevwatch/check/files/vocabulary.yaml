# What helpdesks call things, in English, Spanish, French, German and Portuguese, in that order.
# Spaces part the names. Case, accents, punctuation and linking words such as `de la` do not count.

# For each role, the names of its column. The earliest that a table has is taken.
columns:
  id: ticket_id issue_key work_item_key key ticket_number number incident_number incident_id case_number case_id
    id issue_id bug_id work_item_id ticket ticket_no conversation_id request_id record_id hs_object_id
    hs_ticket_id object_id
    clave_incidencia clave_actividad clave_problema clave clé_ticket clé_demande clé vorgangsschlüssel schlüssel
    chave_item chave_ocorrência chave_problema chave_pendência chave_questão chave
    número_ticket nº_ticket n°_ticket numéro_ticket ticketnummer ticket_nr número_chamado nº_chamado
    número_tíquete id_ticket id_tíquete id_chamado identifiant_ticket id_incidencia vorgangs_id id_item
    id_registro id_fiche_informations id_enregistrement datensatz_id eintrag_id id_conversación id_conversation
    konversations_id unterhaltungs_id id_conversa número nummer identifiant identificador chamado
    reference ref referencia référence referenz display_id task_number request_number nº n° nr sys_id
  created: opened_at created_at created created_time created_date created_on date_created creation_date opened
    opened_date opening_date date_opened date_time_opened open_date received_at received submitted_at submitted
    create_date create_time creation_time ticket_created_at ticket_created conversation_created_at
    conversation_started_at reported_at reported_date ticket_created_timestamp ticket_created_date
    fecha_apertura abierto abierta fecha_creación creada creado creado_el creada_el creado_en hora_creación
    fecha_y_hora_creación
    date_ouverture ouvert ouvert_le date_création création créé créée créé_le créée_le créé_à heure_création
    eröffnungsdatum öffnungsdatum geöffnet geöffnet_am eröffnet eröffnet_am erstellt erstellt_am erstellt_um
    erstellungsdatum erstelldatum erstellzeit erstellungszeit erstellungszeitpunkt zeitpunkt_erstellung
    data_abertura aberto aberta aberto_em aberto_a data_criação criado criada criado_em criada_em criado_a
    criação hora_criação horário_criação
    sys_created_on sys_created_at timestamp date_time date at time fecha datum data_hora
    requested requested_at solicitado demandé angefragt
  classified: classified_at triaged_at
  updated: sys_updated_at sys_updated_on updated_at updated updated_on last_updated last_update last_updated_at
    last_updated_time last_update_time last_modified modified_at last_modified_date changed_date changed
    last_changed last_change_time hs_lastmodifieddate date_mod conversation_last_updated_at
    actualizada actualizado actualizado_el fecha_actualización última_actualización última_modificación
    fecha_última_modificación hora_última_actualización modificado
    mise_à_jour mis_à_jour mis_à_jour_le dernière_modification dernière_mise_à_jour date_dernière_modification
    heure_dernière_mise_à_jour modifié modifié_le
    aktualisiert aktualisiert_am geändert geändert_am letzte_änderung letzte_aktualisierung zuletzt_geändert
    datum_letzten_änderung
    atualizado atualizada atualizado_a atualizado_em última_atualização última_modificação
    data_última_modificação hora_última_atualização alterado
  updated_by: sys_updated_by updated_by modified_by actualizado_por mis_à_jour_par aktualisiert_von atualizado_por
  update_count: sys_mod_count updates update_count actualizaciones mises_à_jour aktualisierungen atualizações
  subject: subject ticket_subject short_description summary title ticket_name ticket_title source_subject
    conversation_title conversation_subject
    asunto resumen título descripción_breve breve_descripción descripción_corta nombre_ticket
    sujet objet résumé titre brève_description description_courte description_brève nom_ticket
    betreff zusammenfassung titel kurzbeschreibung ticketname
    assunto resumo descrição_resumida descrição_curta breve_descrição nome_ticket nome_tíquete
  body: body description_text description ticket_description ticket_text ticket_body issue_description text
    message customer_message content details source_body conversation_message_body first_message message_body
    article_body
    descripción descripción_ticket mensaje contenido cuerpo texto detalles
    description_ticket contenu corps texte
    beschreibung ticketbeschreibung nachricht inhalt
    descrição descrição_ticket descrição_tíquete descrição_chamado mensagem conteúdo corpo detalhes
  priority: priority ticket_priority hs_ticket_priority conversation_priority incident_priority case_priority
    issue_priority task_priority request_priority
    prioridad prioridad_ticket priorité priorité_ticket priorität prioritaet ticketpriorität prioridade
    prioridade_ticket priority_level priority_name priority_label priority_display priority_text priority_value prio
  confidence: confidence confidence_score ai_confidence agent_confidence model_confidence
    confianza confiance konfidenz confiança
  reasoning: reasoning ai_reasoning rationale
  agent_id: agent_id classifier classified_by
  model: model model_version
  prompt_version: prompt_version
  customer_id: customer_id requester_id reporter_id caller_id contact_id
    id_solicitante id_informador id_demandeur id_rapporteur anfragenden_id autor_id id_relator
  reporter: reporter requester caller requester_requester informador solicitante solicitante_solicitante
    rapporteur demandeur demandeur_demandeur appelant autor melder anfragender anforderer anrufer relator
    requerente requerente_requerente
  url: url ticket_url link
  status: status incident_state state ticket_status conversation_state current_conversation_state
    estado estado_ticket estatus statut état statut_ticket ticketstatus zustand status_ticket status_tíquete
    situação
  escalated: escalated_at escalated_time escalated_on escalation_time escalation_date escalated_date
    date_escalated time_escalated escalated fecha_escalado date_escalade eskaliert_am escalado_em
  escalated_to: escalated_to
  responded: first_response_at first_responded_at first_reply_at responded_at initial_response_time
    first_response_date stats.first_responded_at statistics.first_admin_reply_at first_agent_reply_date
    first_agent_email_response_date conversation_first_replied_at
  resolved: resolved_at resolved resolved_time resolved_on resolved_date date_resolved resolution_date solved_at
    solvedate ticket_solved_timestamp ticket_solved_date
    resuelta resuelto resuelto_el fecha_resolución fecha_solución résolu résolue résolu_le date_résolution
    erledigt gelöst gelöst_am lösungsdatum resolvido resolvida resolvido_a resolvido_em data_solução
    data_resolução hora_resolución heure_résolution lösungszeitpunkt hora_resolução
    closed_at closed closed_time closed_on closed_date date_closed date_time_closed close_date closing_date
    close_time conversation_last_closed_at last_closed_at
    cerrado cerrada cerrado_el fecha_cierre fermé fermé_le clos date_clôture date_fermeture geschlossen
    geschlossen_am abschlussdatum schließdatum schließzeit fechado fechado_em encerrado data_fechamento
    hora_cierre heure_fermeture hora_fechamento
    stats.resolved_at metric_set.solved_at dates.solved_at statistics.last_close_at
  resolution: outcome resolution resolution_code close_code closed_code resolución lösung resolução
  final_priority: final_priority final_severity reviewed_priority reviewed_severity reviewer_priority
    reviewer_severity corrected_priority corrected_severity correct_priority correct_severity human_priority
    human_severity true_priority true_severity actual_priority actual_severity override_priority
    override_severity current_priority current_severity
    prioridad_final priorité_finale finale_priorität prioridade_final
  reviewer: reviewer reviewed_by overridden_by
  reviewed: reviewed_at review_date reviewed_on overridden_at
  review_reason: review_reason override_reason review_note reason
  review_purpose: review_purpose purpose
  audit_probability: audit_probability
  comments: comment comments comment.comments additional_comments conversation_parts.conversation_parts
    ticket_parts.ticket_parts comentario comentarios comentarios_adicionales commentaire commentaires
    commentaires_supplémentaires kommentar kommentare zusätzliche_kommentare comentários_adicionais
  changelog: changelog
  tags: tags tag labels label tags.tags tag_names ticket_tags conversation_tags sys_tags hs_tag_ids
    etiquetas etiqueta étiquettes libellés marqueurs balises mots_clés stichwörter stichworte schlagwörter
    schlagworte markierungen rótulos marcadores
  organization: organization organisation organizations organisations organization_name organisation_name company
    company_name companies associated_company primary_company hs_primary_company_name account_name
    ticket_organization_name
    organización organizaciones empresa compañía nombre_empresa empresa_asociada
    entreprise société nom_entreprise entreprise_associée
    organisationen unternehmen firma firmenname unternehmensname zugeordnetes_unternehmen
    organização organizações nome_empresa empresa_associada
    organization_id company_id

# The agent's call. Beside one of these, the plain priority is where the ticket ended up.
first_priority: ai_priority ai_severity agent_priority agent_severity predicted_priority predicted_severity
  assigned_priority assigned_severity initial_priority initial_severity original_priority original_severity
  prioridad_ia prioridad_inicial priorité_ia priorité_initiale ki_priorität ursprüngliche_priorität
  prioridade_ia prioridade_inicial
# The priority of a table that has no other, unless its helpdesk lacks `severity`.
severity: severity severity_level sev severidad gravedad sévérité gravité schweregrad severidade gravidade

# Patterns for a column's title. The group that matches is what is left of it.
custom_field: >-
  (?:custom field|campo personalizado|champ personnalis[ée]|benutzerdefiniertes feld) ?\((.+)\)|(.+) \[\w+\]|(?:cf_|u_|fields\.|dynamicfield_|(?:custom|ticket)_attributes[._]|custom_fields\.(?:cf_)?|properties\.)(.+)
wrapped: >-
  (?:dv_|inc_|property_|(?:fields|properties|incident|task|ticket)\.)?(.+?)(?:\.(?:name|value|display_?name)|[._ ]display_value|_dv)?

# `marks`: sets of columns, any one of which gives the export away. Each entry of a set lists one column's names.
# `columns`: names that come before the usual ones. `lacks`: roles whose usual names mean something else.
# `numbers`: the priorities that are numbers, most severe first, a level to an entry.
helpdesks:
  - name: Jira
    marks:
      - - summary resumen résumé zusammenfassung resumo
        - issue_key issue_id work_item_key clave_incidencia clave_actividad id_incidencia clé_ticket clé_demande
          vorgangsschlüssel vorgangs_id chave_item chave_ocorrência chave_problema chave_pendência id_item
      - [summary, key, issuetype self changelog]
    lacks: [agent_id, model, url]
    scale: blocker-highest
    spaces_part_tags: true
    export_limit: 1000
  - name: ServiceNow
    marks:
      - - &number number incident_number task_number número nummer
        - short_description sys_mod_count incident_state sys_updated_on sys_updated_at sys_id assignment_group
          descripción_breve breve_descripción descripción_corta brève_description description_courte
          description_brève kurzbeschreibung descrição_resumida descrição_curta breve_descrição
          grupo_asignación groupe_affectation zuweisungsgruppe grupo_atribuição grupo_designado
      - [*number, impact impacto auswirkung, urgency urgencia urgence dringlichkeit]
      - [number, caller, state]
      - [sys_id, short_description]
    lacks: [agent_id, model, severity]
    numbers: [1, 2, 3, 4 5]
    statuses: {open: 1 2, pending: 3, resolved: 6 7 8}
    export_limit: 10000
  - name: Freshdesk
    marks:
      - [ticket_id, created_time, source]
      - [ticket_id, created_time, agent, group]
      - [ticket_id, created_time, resolved_time, status]
      - [ticket_id, due_by_time]
      - [id, fr_due_by responder_id description_text]
      - - id_ticket ticket_id id_tíquete
        - hora_creación heure_création erstellungszeit hora_criação
        - origen fuente source quelle origem fonte
    columns: {comments: conversations}
    lacks: [agent_id, model]
    numbers: [4, 3, 2, 1 0]
    statuses: {open: 2, pending: 3, resolved: 4 5}
  - name: Zendesk
    marks:
      - [id, solved_at, requester]
      - [id, via, subject asunto sujet objet betreff assunto]
      - [id, via.channel summation_column raw_subject]
      - [id, requester_id, submitter_id]
    lacks: [agent_id, model, url]
    spaces_part_tags: true
  - name: Intercom
    marks:
      - - id conversation_id
        - source_body source_subject conversation_parts.conversation_parts admin_assignee_id
          ticket_attributes._default_title_ conversation_tags conversation_created_at conversation_started_at
    columns:
      id: id
      subject: source_subject ticket_attributes._default_title_
      body: source_body ticket_attributes._default_description_
      priority: custom_attributes.priority custom_attributes.severity ticket_attributes.priority
        ticket_attributes.severity
      status: ticket_state.category ticket_state
      organization: company company_name
    # Its own priority may be a mere flag, which overrules nobody.
    lacks: [ruling]
    priorities: {P1: priority true yes, P3: not_priority false no}
  - name: HubSpot
    marks:
      - [hs_ticket_priority hs_pipeline_stage hs_object_id]
      - - ticket_name nombre_ticket nom_ticket ticketname nome_ticket nome_tíquete
        - pipeline record_id id_registro id_fiche_informations datensatz_id
    columns:
      id: record_id hs_object_id id_registro id_fiche_informations id_enregistrement datensatz_id eintrag_id
      status: hs_pipeline_stage
    statuses: {open: 1 3, pending: 2, resolved: 4}
  - name: Znuny
    # Only its API gives a priority as a bare number.
    marks:
      - [ticket_id, ticket_number, state_type customer_user_id article]
    columns: &znuny
      id: ticket_number
      priority: priority priority_id
      comments: article
      customer_id: customer_user_id customer_user
      organization: customer_company_name customer_id kundennummer id_cliente code_client numéro_client
    numbers: [5, 4, 3, 2 1]
  - name: Znuny
    marks:
      - - ticket_number ticket ticketnummer ticket_nr número_ticket nº_ticket n°_ticket número_chamado chamado
        - queue cola file fila
        - age antigüedad edad alter idade lock sperre bloqueo verrou bloqueio
    columns: *znuny
  - name: GLPI
    marks:
      - - id
        - title titre título titel
        - opening_date date_ouverture fecha_apertura eröffnungsdatum öffnungsdatum data_abertura
          requester_requester demandeur_demandeur solicitante_solicitante requerente_requerente entity entité
          entidad einheit entidade
    columns: {organization: entity entité entidad einheit entidade}
    scale: major-highest
    spaced_ids: true
  - name: GLPI
    # Its API: the items, and a search, whose keys are the numbers of its search options.
    marks:
      - [id, entities_id itilcategories_id date_mod solvedate users_id_recipient]
      - [id, name, content, date date_creation, urgency impact]
      - [1, 2, 3, 12, 15]
    columns:
      id: id 2
      subject: name 1
      body: content 21
      priority: priority 3
      status: status 12
      created: date 15
      updated: date_mod 19
      resolved: solvedate 17
      organization: entity entities_id 80
    scale: major-highest
    numbers: [6 5, 4, 3, 2 1]
    statuses: {open: 1 2 3 10, pending: 4, resolved: 5 6}

# Each priority's usual level, and its other names.
priorities:
  blocker: [P1, bloqueador bloqueadora bloqueante bloquant bloquante bloqueur blockierend impeditivo impeditiva]
  critical: [P1, crítico crítica critique kritisch]
  very urgent: [P1, muy_urgente très_urgent très_urgente sehr_dringend muito_urgente]
  urgent: [P1, urgente dringend dringlich]
  highest:
    - P1
    - very_high immediate emergency más_alta más_alto la_más_alta muy_alta muy_alto máxima máximo altísima
      inmediata primordial emergencia la_plus_haute le_plus_haut plus_haute la_plus_élevée le_plus_élevé
      plus_élevée très_haute très_haut très_élevée très_élevé maximale immédiate höchste höchster am_höchsten
      sehr_hoch äußerst_hoch sofort notfall mais_alta mais_alto a_mais_alta o_mais_alto muito_alta muito_alto
      altíssima altíssimo imediata
  major: [P2, mayor majeur majeure schwer schwerwiegend wesentlich maior]
  high: [P2, alta alto elevada elevado haute haut élevée élevé hoch hohe]
  medium:
    - P3
    - normal moderate media medio mediana mediano moderada moderado moyenne moyen normale modérée modéré mittel
      mittlere moderat mäßig
  minor: [P3, menor mineur mineure geringfügig]
  low: [P4, baja bajo basse bas faible niedrig niedrige gering baixa baixo]
  lowest:
    - P4
    - very_low planning más_baja más_bajo la_más_baja muy_baja muy_bajo mínima mínimo planificación
      la_plus_basse le_plus_bas plus_basse la_plus_faible le_plus_faible très_basse très_bas très_faible minimale
      planification niedrigste niedrigster am_niedrigsten sehr_niedrig sehr_gering planung mais_baixa mais_baixo
      a_mais_baixa o_mais_baixo muito_baixa muito_baixo baixíssima planejamento planeamento
  trivial: [P4, triviale unwesentlich]
no_priority: no_priority undefined unprioritized unprioritised not_set none sin_prioridad ninguna ninguno aucune
  aucun aucune_priorité sans_priorité keine keine_priorität ohne_priorität nenhuma nenhum sem_prioridade

# Scales on which some priorities have another level. One holds in any file with a priority that `proves` it. It
# holds for its helpdesk too, unless the file has a priority that `opposes` it and none that `supports` it.
scales:
  blocker-highest:
    levels: {critical: P2, major: P3, minor: P4}
    proves: [blocker, trivial]
    supports: [major, minor]
    opposes: [high, medium, low]
  major-highest:
    levels: {major: P1}
    opposes: [critical, minor]
  very-urgent-highest:
    levels: {urgent: P2}
    proves: [very urgent]

# A remark in brackets after a status does not count.
statuses:
  open: open new active reopened in_progress work_in_progress assigned to_do waiting_for_support unconfirmed
    confirmed backlog in_review patch_available escalated processing submitted waiting_on_us
    nuevo nueva abierto abierta reabierto reabierta activo en_curso en_progreso en_proceso por_hacer
    tareas_por_hacer asignado asignada esperando_por_ayuda esperando_soporte esperando_por_nosotros
    nouveau nouvelle ouvert ouverte rouvert rouverte réouvert actif en_cours à_faire attribué
    en_attente_support en_attente_notre_part
    neu offen geöffnet erneut_geöffnet wiedereröffnet aktiv in_arbeit in_bearbeitung zu_erledigen aufgaben
    zugewiesen warten_auf_support wartet_auf_uns warten_auf_uns
    novo nova aberto aberta reaberto reaberta ativo em_andamento em_atendimento em_progresso em_curso
    processando a_fazer itens_pendentes tarefas_pendentes atribuído aguardando_suporte aguardando_pelo_suporte
  pending: pending hold on_hold waiting_for_customer waiting_on_customer waiting_on_third_party
    pending_customer_response awaiting_user_info awaiting_caller awaiting_vendor awaiting_problem
    awaiting_evidence awaiting_change snoozed waiting_on_contact pending_reminder pending_auto_close
    pendiente en_espera esperando_al_cliente esperando_por_el_cliente esperando_al_contacto en_espera_cliente
    recordatorio_pendiente pendiente_recordatorio pospuesto
    en_attente en_pause suspendu en_attente_client en_attente_contact attente_rappel en_attente_rappel
    ausstehend wartend angehalten zurückgestellt warten_auf_kunde warten_auf_kunden wartet_auf_kontakt
    warten_auf_kontakt warten_zur_erinnerung warten_auf_erfolgreich_schließen warten_auf_erfolglos_schließen
    pendente em_espera aguardando aguardando_cliente aguardando_pelo_cliente aguardando_contato
    lembrete_pendente
  resolved: resolved closed solved done completed canceled cancelled declined verified closed_successful
    closed_unsuccessful closed_with_workaround closed_complete closed_incomplete
    resuelto resuelta resueltas cerrado cerrada cerradas finalizado finalizada hecho listo completado cancelado
    cancelada solucionado cerrado_con_éxito cerrado_sin_éxito cerrado_exitosamente
    résolu résolue fermé fermée clos close clôturé clôturée terminé terminée terminé_e fini annulé annulée
    fermé_avec_succès fermé_sans_succès clos_avec_succès clos_sans_succès
    gelöst geschlossen erledigt fertig abgeschlossen abgebrochen storniert behoben erfolgreich_geschlossen
    erfolglos_geschlossen
    resolvido resolvida fechado fechada encerrado encerrada concluído concluída feito fechado_com_êxito
    fechado_sem_êxito fechado_com_sucesso fechado_sem_sucesso

outcomes:
  action_taken: action_taken fixed done implemented delivered workaround solution_provided workaround_provided
    resolved_by_change solved_permanently solved_work_around
    solucionada arreglada hecho listo corrigé terminé behoben fertig erledigt corrigido concluído feito
  no_action: no_action no_action_needed no_action_required won't_fix won't_do invalid not_a_problem not_a_bug
    cannot_reproduce works_for_me declined false_alarm not_solved_not_reproducible
    no_se_hará no_se_arreglará no_se_puede_reproducir ne_sera_pas_fait ne_sera_pas_corrigé
    impossible_à_reproduire wird_nicht_gemacht wird_nicht_behoben nicht_reproduzierbar não_será_feito
    não_será_corrigido não_é_possível_reproduzir
  duplicate: duplicate duplicado duplicada doublon dupliqué duplikat

# The first three or four letters stand for a month too. Some Italian and Dutch ones are among them.
months:
  - january enero janvier januar jänner janeiro gen
  - february febrero février februar fevereiro
  - march marzo mars märz maerz mrz março mrt
  - april abril avril
  - may mayo mai maio mei mag
  - june junio juin juni junho giu
  - july julio juillet juli julho lug
  - august agosto août
  - september septiembre septembre setembro
  - october octubre octobre oktober outubro ott
  - november noviembre novembre novembro
  - december diciembre décembre dezember dezembro

# The first cell of a row that sums up the others.
totals: [total, totals, subtotal, grand total, sum, totales, total general, total général, summe, gesamt,
  gesamtergebnis, total geral]

# Journals of ServiceNow that the customer does not see.
private_journals: work_notes notas_trabajo notes_travail arbeitsnotizen anotações_trabalho notas_trabalho

# Keys of JSON, as the APIs spell them. The earliest that an object has is taken.
json:
  lists: [events, tickets, ticket, issues, incidents, conversations, records, result, results, objects, items, rows,
    data, value]
  groups: [ticket, issue, fields, custom_fields, properties]
  labels: [display_value, name, displayName, value]
  people: [requester, reporter]
  custom_lists: [custom_fields, fields, DynamicField]
  comment_time: [created_at, created, CreateTime]
  comment_body: [body_text, body, plain_body, html_body, Body]
  author_id: [author_id, user_id]
  # A key of a comment or of its author, and the values that tell.
  private: {public: [false], jsdPublic: [false], private: [true], part_type: [note], IsVisibleForCustomer: [0]}
  customer: {incoming: [true], type: [user, lead, contact], SenderType: [customer], accountType: [customer]}
  bot: {type: [bot], SenderType: [system], accountType: [app], from_ai_agent: [true]}
