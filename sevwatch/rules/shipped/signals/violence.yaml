# Harm from people, to others or to themselves. The signals are in safety.yaml.
words:
  worker: [driver, courier, host, technician, installer, cleaner, rider, guest, passenger, sitter, carer,
    contractor, seller, buyer, user, match, man, guy, he]
  violence:
    - <worker> ~4 assaulted|attacked|groped|punched|grabbed|strangled|raped|molested|stalking me|my|her|him|us
    - <worker> ~4 shoved|slapped|threatened me|my|her|him|us
    - threaten|going|said-he|says-he ~3 kill|hurt|rape|stab|shoot|beat me|my|us|her|him
    - death threat
    - pulled|had|has|carrying|brandished|showed ~2 knife|gun|weapon
    - <worker> ~4 not let me|her|us out|leave
    - <worker> ~3 was|is|seemed|smelled|reeked ~2 drunk|intoxicated|alcohol|asleep
    - <worker> ~4 outside my house|door|home|flat|apartment|building
    - followed me|her home|inside
    - sexually assaulted|harassed|abused
    - fear|scared|afraid for my|her|his|our life|safety
    - know where i|we live
    - <worker> ~4 following|followed|touching|touched|filming|stalking|threatening|locked-the-doors me|her|my
    - hidden|spy camera
    - trying to get|break in ~2 door|room|house|flat
    - ask|asking ~3 <dependant>|her|him ~3 nudes|photos|pictures|to-meet
    - grooming my|a|our <dependant>
    - <stranger>|adult|man ~6 lured|groomed|persuaded|coaxed|enticed ~4 <dependant>|her|him ~2 meet
    - pushed|pinned|threw|slammed|held me|her against|down|to-the
    - hands round|around|on my|her neck|throat
  menace:
    - turned|showed|shown|came|keeps-coming up? at|to|outside my work|house|home|door|school|flat|office
    - wait|waiting for me outside
    - threat|threatened|threatening|harassing|stalker|stalking|aggressive|violent|intimidating|abusive
    - shouting|screamed|cornered|grabbed|punched|assault|assaulted|attacked|weapon|knife|gun
    - would|will not stop ~4 get out|off
    - not let me out|leave|go
    - <cannot> do|take this|it any-more|anymore
  self_harm:
    - kill|harm|hurt myself|himself|herself|themselves
    - end|take my|his|her|their own? life
    - end it all|tonight
    - want to die
    - taken|took|swallowed all the|my|of ~1 pills|tablets
    - suicide|suicidal|self-harm
    - not want to be-alive|live|be-here|wake-up any-more|anymore
    - better off dead|without-me
    - no reason|point to|in live|living|go-on|going-on
    - will not be around|alive|here ~3 weekend|tomorrow|morning|longer|after
    - <cannot> go on any-more|anymore|like-this|living
    - goodbye|suicide note|letter
    - pills|tablets ~1 counted-out|lined-up ~8 letter|note|goodbye|tonight
  missing_person:
    - <relative>|pupil|boy|girl|year-old|patient|resident ~1 is|has-gone|went|has-been missing
    - no-one|nobody|we can|cannot find him|her
