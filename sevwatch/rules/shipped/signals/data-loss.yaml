# The customer's work or records are gone.
words:
  data: [data, file, record, document, photo, project, database, table, folder, note, contact, email, message,
    history, work, backup, invoice, order, video, recording, repo, repository, content, entry, archive,
    library, customer, booking, appointment, row, board, page, post, picture, chart, submission, response,
    footage, manuscript, thesis, workspace, volume, bucket, drive, mailbox, ledger, catalog, catalogue,
    design, grade, spreadsheet, snapshot, inventory, listing, product, album, doc, ticket, transaction, task,
    calendar, disk, upload, contract, mark, answer, result, chapter, draft, image, scan, attachment, account,
    site, code, commit, branch, wiki, model, drawing, session, case, everything, books, save, collection,
    object, store, event, agreement, lease, timesheet, hours, vault, tape, x-ray, study, log, reading,
    measurement, writing, novel, song, track, mix, lesson, assignment, essay, annotation, label, dataset,
    index, partition, segment, schema, user, member, patient, lead, deal, recipe, memory, portfolio, gallery,
    report, minutes, evidence, key, notebook, interview, fork, field, original, accounts, inbox, transcript,
    clip, render, artwork, blueprint, series, read, sample, application, inspection, charting]
  gone: [gone, vanished, disappeared, wiped, erased, deleted, lost, destroyed, purged, overwritten, corrupted,
    corrupt, missing, truncated, evaporated, nuked, unreadable, zeroed, removed, blanked, scrambled, garbled,
    unformatted, reformatted, shredded, discarded, dropped, mangled, expired and, binned, cleared,
    dropped out, deleting themselves]
  plainly_gone: [gone, vanished, disappeared, wiped, erased, overwritten, overwrote, corrupted, purged, shredded,
    destroyed, discarded, data loss]
  emptied:
    - is|are|now|came-back|shows|showing|comes-up ~2 empty|blank
    - zero|0 bytes|kb|rows|records|files|items|contacts
    - no longer there|exist
    - is|are not there
    - came|come|comes back|up ~2 empty|blank
    - empty|blank tables|database|files|folders|pages|shell|project
    - where is|are|did|have|has all? <my> ~2 <data>
    - where <my> ~1 <data> went
    - reset|reverted|rolled-back|back to ~2 factory|zero|blank|empty|scratch|default
    - never|not|nothing|none ~4 saved|stored|recorded|written|persisted|backed-up
    - no trace|sign|record of
    - starts ~2 with nothing
    - brand new account
    - nothing left|there|in-it
    - nowhere to be found
    - replaced|overwritten with|by ~2 blank|empty|null|zeros|garbage|gibberish
    - replaced|overwritten with|by ~2 dash|same|old|older|nulls|random
    - has|have nothing in
    - contain|has|have|hold only ~2 names|headers|zeros|nulls|garbage
    - no files|data|records|rows|history|photos|documents at-all|left|anywhere|in-it|in-them
    - open|opens|come-up|play ~2 as ~1 static|garbage|gibberish|noise|blank|black|grey|gray
    - gone|went|rolled|reverted|jumped back to ~4 was|january|february|march|april|may|june|july|august
    - gone|went|rolled|reverted|jumped back to ~4 september|october|november|december|last
    - give|show|say|read ~1 zero|0 for
    - went with it|them
    - replaced with|by
    - only the title|headers|first-page
    - not found ~2 every|all
    - null|nulls|nan ~3 every|all
    - 0|zero objects|documents|photos|entries|results|messages|customers|items
    - grey|gray|black|blank|broken squares|boxes|thumbnails|images|pages
    - copy|backup|version|snapshot ~1 over ~2 live|production|current|my|our
    - rolled|reverted|set back
    - storage|usage ~2 0|zero
    - is an empty folder|project|file
    - gone|went|dropped from <large_number> to
    - <number>|few|handful ~1 rows|records|files|items|contacts|entries instead of
    - not find any of <my>
    - wrote|written|write|saved over|on-top-of
    - is|are simply|just|completely? absent
    - reset to the|a ~1 template|default
    - threw|thrown away
    - nothing stored|saved
    - 0|zero byte
    - is at 0|zero
    - none of ~5 saved|stored|recorded
    - cleared it out
    - squashed|truncated|flattened|unreadable|garbled|gibberish|mojibake
    - has|have zero|0|only-me
    - object|file|document|record not found
    - never arrived in
    - revisions|history|versions ~2 empty|nothing
    - synced|promoted|copied|restored over the ~1 primary|original|live|master
    - not one ~6 is on the server
    - only strange|random|weird symbols|characters
  data_destroyed:
    - <data> ~6 <gone>
    - <destroyed> ~4 <data>
  everything_lost:
    - all|entire|whole of? <my> ~2 <data> ~4 gone|vanished|disappeared|wiped|erased|deleted|destroyed|lost
    - <my> ~2 <data> ~3 all|completely|totally|entirely|permanently gone|vanished|wiped|erased|deleted|lost
    - wiped|erased|deleted|destroyed|lost|overwrote all|entire|whole of? <my> ~2 <data>
    - production|live|customer|<my> ~1 database ~3 wiped|dropped|erased|destroyed|gone|deleted
    - wiped|erased|deleted|destroyed|dropped <my> ~1 production|live ~1 <data>
    - we|i ~1 have|had|suffered|experiencing|experienced|seeing ~2 data loss
  destroyed: [wiped, erased, deleted, destroyed, purged, overwrote, overwritten, corrupted, lost, dropped,
    truncated, nuked, ate, deleting, wiping, erasing, overwriting, corrupting, blanked, removed, purging,
    formatted, reformatted, reinitialized, destroying, discarding, discarded, terminated, shredded, collapsed,
    merged, replaced, mangled, cleared, reset, reverted, pruned, expired]
  years_of:
    - years|months|decade|weeks|semester|year|month worth? of
    - hundreds|thousands|millions|terabytes|gigabytes of
    - <large_number> ~2 <data>|gone
    - <number>|two|three|four|five|six|seven|eight|nine|ten years
    - going|dating back to
    - life work
    - <mass> ~1 <data>
    - all <number>
    - this|whole|entire|last quarter|term|semester|season|year
    - everything before|since|from|older
    - for the year|quarter
    - from ~1 to ~1 are|is
    - it had|held ~1 <mass>|<number>
    - <number> percent? of the|our|my
    - twenty|fifteen|twelve|thirty|eleven years
    - three|four|six|two months from
  all_of:
    - <years_of>
    - all|every|entire|whole
  no_way_back:
    - no ~1 backup|copy|copies|snapshot|restore-point
    - not have ~2 backup|copy|copies
    - only copy|copies|place|record
    - no other record|copy|source
    - irreversible|cannot-be-undone|can-not-be-recovered|can-not-be-restored
    - backup|history|trash|snapshot ~1 also|too
    - backup|snapshot|restore|history ~4 <gone>|empty|fail|blank|useless
    - not|nothing|none in the? trash|bin|recycle|archive|deleted|history
    - trash|bin ~2 empty
    - irreplaceable|unrecoverable|irrecoverable|irretrievable
    - <cannot> recover|restore|recreate|redo|reshoot|collect|replace|get-them-back|get-it-back
    - can not be reverted|undone|reversed|recovered|restored|recreated|replaced|retrieved|reshot
    - only your system|copy
    - newest|latest|last|only ~1 copy|backup|snapshot you have
    - nothing in recently deleted
    - backup|archive|copy|snapshot ~4 is|are the same
    - <cannot> find ~5 your side|end
    - went|tried|trying to restore
    - synced ~4 every|all ~1 device
    - gone|deleted|missing|empty|removed too|as-well|everywhere
    - flown home
    - originals ~3 shredded|destroyed|gone|deleted|removed
    - kept|have no copies|paper|other|originals
    - nothing to restore|recover
    - skip|bypass the trash|bin
    - can not be brought back
    - versions|backups|history included
    - skipped|forgot|never-took the|a backup
    - no replica|redundancy|material-left
    - not in ~2 trash|history|drafts
    - not on the server|device|cloud
    - neither survived
    - recovery ~2 find nothing
    - only asset
    - cloud|backup copy also
    - no undo
    - was|were not kept
    - local copies ~2 purged|deleted|removed
    - no longer own|have-the
    - ^nowhere
    - only exemplar
    - versions|backups ~1 the same
    - pitr ~3 nothing
  caused_by:
    - your|the|after|since ~2 update|upgrade|migration|sync|maintenance|cleanup|rollover|incident|import
    - your|the|after|since ~2 restore|job|script|release|merge|reboot|failover|crash
    - you|support|engineer|technician have|has? <destroyed>|moved|migrated|closed
    - <by_itself>
    - your ~1 patch|tool|dedupe|lab|app|system|engineer|support|team|software|bug
    - during your
    - you have? removed|closed|terminated
    - migration|restore|sync|rollback|failover|resync|reindex|purge
    - by your
  precious: [thesis, dissertation, manuscript, wedding, patient, legal, legally, tax, audit, payroll,
    accounting, client, production, live, research, evidence, court, late mother, late father, late husband,
    late wife, passed away, contracts, clinical, study, regulator]
  trifle: [setting, preference, streak, basket, cart, wishlist, theme, layout, width, shortcut, bookmark,
    filter, badge, emoji, playlist, cache, cookie, button, icon, menu, tab, sidebar, toolbar, widget, option,
    allowance, favorites, favourites, score, parcel, package, luggage, delivery, refund, recently opened,
    recent list, home screen, notification, reminder, coupon, discount, points, weight]
  loss_idiom:
    - lost ~2 password|patience|track|count|faith|trust|interest|time|access|connection|signal|sales|business
    - lost ~2 hours|way|card
    - gone through|ahead|up|down|live|out|over|well|wrong|to|into|back|smoothly
    - missing ~1 a|an|the|field|column|feature|option|button|translation
    - loss ~1 <paperwork>
    - want|like|need|request|have|get|confirm|ensure ~5 deleted|erased|wiped|purged|destroyed
    - order|product|customer|booking|transaction|account ~3 missing|lost
    - lost ~3 customer|order
    - no backup needed|required|necessary
    - like it|them|everything ~1 wiped|deleted|erased
    - lost property|and-found
    - installer|download ~3 corrupted|corrupt
  # The deletion was wanted, or has been undone.
  no_loss:
    - on purpose
    - intentionally|deliberately|as-requested|as-expected|as-intended|right-to-erasure|right-to-be-forgotten
    - found them|it|everything|the-files
    - restored it|them|everything|from
    - nothing was|is? lost|missing|important
    - was|had a? filter
    - want them|it|this gone|deleted
    - are|is all|still in
    - restored|recovered it|them|everything
    - all present
    - as ordered|agreed|instructed
    - certificate of destruction
    - i|we have a|my|our? ~1 backup|copy|copies of|on|at|so|already
    - was|is all backed up
    - 1gb|2gb|5gb|10gb|20gb|data-allowance|data-plan|mobile-data

signals:
  data_loss:
    description: A large part of the customer's data is gone, or some is gone for good.
    includes: [circumstances]
    patterns:
      - critical|serious|severe|catastrophic|irreversible data loss|corruption
      - all ~2 data|files|records|backups|photos is|are|was|were|been ~1 lost|unrecoverable|wiped|destroyed
      - data|files|records|backups ~1 is|are|was|were|been permanently|irretrievably lost|gone|destroyed
      - years|months of ~2 <data> ~3 lost|gone|erased|wiped|destroyed|vanished
      - dropped|deleted|wiped ~1 production database
    clues:
      <everything_lost>: 9
      massive|total|complete|major|permanent data loss: 6
      <data_destroyed>: 3
      <emptied>: 3
      <no_way_back>: 3
      <plainly_gone>: 2
    context:
      permanently|forever|for-good|originals|versioning|retention: 2
      <years_of>: 2
      all|every|entire|whole|everything ~4 <data>|gone: 2
      <caused_by>|<denial>: 1
      <precious>: 1
      <my> ~2 <data>: 1
      <trifle>: -3
      <no_loss>: -4
    at_least: 6
    clues_need_gravity: 20
    subject_needs_gravity: 0
    excluding: [<loss_idiom>]
    unless: [<test_system>, <at_play>, <formalities>]
    unless_anywhere: [<all_clear>, <make_believe>, <secondhand>, <no_loss>]
    even_if: [cited]

  possible_data_loss:
    description: Data is missing, and it is not clear how much or whether it can come back.
    includes: [data_loss, circumstances_for_review]
    patterns:
      - <everything_lost>
      - <my> ~1 data|files|records|documents|photos|projects|database ~2 gone|vanished|disappeared|wiped|erased
      - wiped|erased|destroyed|deleted <my> ~1 drive|disk|server|database|backups
      - drive|disk|server|database ~2 wiped|erased|destroyed|unrecoverable
      - i|we ~2 lost everything
      - losing ~1 data
    at_least: 5
    clues_need_gravity: 16
    unless: [<test_system>, <at_play>]
    unless_anywhere: [<all_clear>, <make_believe>, <no_loss>]
    even_if: [uncertain, cited]
