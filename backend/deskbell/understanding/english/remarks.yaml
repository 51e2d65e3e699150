# What people say to a front desk that its knowledge has no entry for. Model-written; see phrases.py.
# These are matched against the bare words, and only once nothing else has made sense of them.

# Only a person can settle these.
demands: |
  refund|refunded|money back|compensation|complain|complaining|complaint|overcharged|ripped (me|us) off|rip off|scam
  (charged|billed|paid) [me|us] [just] (twice|double|again|too much|more than)|double charged|not paying|stop (charging|billing|taking)
  (from|to|call|calling|contact|contacting) my (lawyer|solicitor)|small claims|trading standards|(file|filing|do|doing|start) a chargeback
not_demands: <not_complains>|(not|no) (want|need|asking for) a refund|^ [a] (refund|refunds|complaint) $
complains: |
  <demands>|you (said|told me|promised)|(supposed|meant) to (be here|come|arrive|call|ring)|(want|need) it (fixed|redone|put right|sorted)
  ruined|botched|damaged|wrecked|rude|disgrace|disgraceful|appalling|shocking|disappointed|unhappy|not (happy|impressed|good enough)
  (never|not|nobody|no one|noone) [has|have|ever] (turned|showed|turn|show|shown) up|(nobody|no one|noone) [is] (came|answers|answering|replying|picks up|picking up)
  (never|not|nobody|no one|noone) [has|have|ever] (got|gotten|come|called|rang|phoned|heard) [me|us] back|(nobody|no one|never) [has] (replied|answered)
  (been|still) waiting|is the (second|third|fourth) time|worse than (before|when)
about_our_work: you [lot|guys] [only|just|already] (sent|fixed|fitted|repaired|installed|replaced)
left_wrong: still|again|mess|worse
not_complains: policy|(do|can) you (give|offer|do)|^ (how|what|when|if)|no complaints
for_the_team: |
  running [_] [_] [_] (late|behind)|(will|might|may|going to) be [_] [_] [_] late|stuck in traffic|(am|are) (outside|on (my|our) way)
  (tell|let) (them|him|her|the team) (know|that|i|we|$)|(pass|leave) [on] a message|pass (it|this|that) on
  is (my|our) [_] _ (ready|done|finished)|(i|we) [think i] [have] (left|lost|forgot) (my|our) _ [_] (there|behind|at your|in your)
  (cancel|freeze|pause|end) (my|our) [_] [_] (membership|subscription|contract|direct debit)
  (send|email) (me|us) (a|an|the|my) (quote|estimate|invoice|receipt|proposal)|[already] paid (it|that|this|already)|apply for a job|are you hiring|(any|job) vacancies
  <one_fewer>
too_dear: |
  (that|it|this) (is|seems|sounds) [a bit|a little|quite|very|so|pretty|way|really|too] [too] (expensive|pricey|steep|dear|a lot) $
  too (expensive|pricey|dear)|can not afford
goes_away: |
  (ill|(i|we) (will|need to|have to|want to)) [just] (think (about it|it over)|have a think|(check|talk|speak) (with|to) (my|her|him|them)|get back to you|come back|leave it)
  (ill|i will) [just] (phone|ring|call) [you|them] [instead|later] $
asks_of_health: pregnant|pregnancy|painkiller|painkillers|ibuprofen|paracetamol|antibiotic|antibiotics
about_the_assistant: |
  (are you|is this|am i (talking|speaking|chatting) (to|with)) [a|an] [real|actual|live] (human|person|bot|robot|ai|machine|computer|chatbot|real) ($|or)
  (who|what) (are you|is this) $|who am i (talking|speaking|chatting)|what is your name|(this|i) [is|am|in|at|got] [in|at] the right place
  (what|how) can you help
why_details: why [do|would] [you] (need|want|ask|asking)|why (are you asking|do i (need|have) to)|what (do you need|is) (it|that|this|my _ [_]) for|^ why $|^ what for $
no_details: |
  (not (have|got|use|do)|have no|no) [a|an|any] (email|phone|mobile|one $)|not (giving|give|sharing|share)|(rather|prefer) not|not want to (give|share)
how_to_photo: how ... (send|add|upload|attach)
forgot: (not|never) (remember|know|recall)|forgot|forgotten|no idea|not sure
no_idea: ^ [<lead_in>] [i] [really|honestly] (dunno|idk|[have] no (idea|clue)|[do] not know|[am] not sure|unsure) [really|sorry] $
indifferent: ^ [i] [do] not (care|mind) $|^ (whichever|whatever|either|any) $
when_a_reply: (when|how long|how soon) ... (call|ring|phone|reply|answer|respond|hear|get back|contact|wait|know|confirm|confirmed|approve|approved)|^ [and] how long $
wants_more: |
  ^ [<lead_in>] [<will_you>] (tell me [a bit|a little] more|say more|go on|elaborate|explain [more|further]) [about (it|that|this)] [please] $
  ^ [<lead_in>] [any] (more|further) [info|information|detail|details] [please] $|^ [<lead_in>] (anything|what) else $|^ is that (all|it) $
only_farewell: ^ [<padding>] <farewell> [then|now] $
trouble: |
  (not|never) [be] (work|working|load|loading|open|opening|sync|syncing|save|saving)|(nothing|none of it) (works|loads)|stopped working
  (can not|unable to) (log|login|sign|access|connect)|crash|crashes|crashed|crashing|broken|frozen|freezes|hangs|stuck|fails|failed|failing
  is (it|the _) down|fix (it|this|that)

# "Can I schedule a backup?" may be about the business's product.
books_a_thing: (schedule|reserve|arrange) (a|an|my|our|the|some) [_] _ $
not_books_a_thing: <visit>|call|time|consultation|demo|class|lesson|chat
tells: ^ [<lead_in>] (i|we|my|our|you|your|it|this|that|he|she|they) _
how_to_book: ^ [<lead_in>] [<lead_in>] (how|where) (do|can|would) (i|we) (book|sign up|(make|get|book) (a|an) <visit>) [in|one|it|that|then|online|with you] $
offered: (do|does|can|would) (you|anyone|someone) [guys|lot|also] (do|offer|fix|repair|install|fit|provide|run|teach|handle) _
starts_to_ask: ^ [<lead_in>] (<aux> (<subject>|it|that|this|my|the)|<wh>) _

# Looser than questions.yaml, so used only for a question that the knowledge has no answer to.
roughly_price: how much|cost|costs|price|prices|pricing|priced|charge|rate|rates|total|cheaper|(is|are) ... free $|the damage
not_roughly_price: how much (notice|time|longer)|cancel|cancellation|deposit|discount|parking|extra|late
roughly_duration: how long|how much time|when (is|are) (it|that|this|they) [one] on|schedule $|timetable|(the|its) times
not_roughly_duration: wait|waiting|ago|guarantee|warranty|been|notice|how long (until|before|till)|hear
roughly_where: zoom|teams|skype|video|online|remote|remotely|virtual|virtually|in person|face to face|to (the|your) office|(by|over the|on the) phone
not_roughly_where: pay|book|booking|cancel
asks_if_safe: safe|ok|suitable|alright|(can|could|should) (i|she|he) [still] (do|have|come|join|take)
no_subject: |
  cost|costs|price|prices|pricing|priced|charge|rate|rates|total|damage|long|pay|roughly|approximately|ballpark|altogether
  usually|normally|typically|exactly|likely|end|whole|job|guys|hourly|hour|need|allow|tell|know|idea|rough|average|last|timetable|difference|between
  include|included|involve|catch
whats_on: what is on|what (classes|class) [are|is|do you have|have you got]|any classes|(is|are) there [a|any] (class|classes)
takes_note: ^ ((hm|hmm|oh|ah) (ok|right|well)|fair enough|i see|no problem|no worries|that is (ok|fine|alright)) [then] [thanks] $|^ ok [then] thanks
opens_with_a_yes: ^ (yes|yeah|thanks|thank you)
compares: difference|which
roughly_what: |
  difference|(what|which) (is|does|do) ... (include|included|involve|cover|consist)|tell me about|what is (a|an|the) _ [_] $
  which _ [_] (do|should) i (need|book)
# Trouble is the visitor's own, and no complaint, unless it has something to do with the business.
about_us: you|your|yours|came in|was in|last (week|time|visit|month)|had (a|an|my|it|them|the)|got (it|them|my _) done|<complains>
only_book_it: ^ [<lead_in>] [<lead_in>] (book|confirm) (it|that) [please|thanks] $
as_well: as well|too $|on top|extra|^ and with|include|included
