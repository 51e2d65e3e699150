# Questions, and the business facts that they ask for. Model-written; the notation is described in phrases.py.

subject: i|we|you|ye|they|there|he|she
# Starts a question even with no punctuation before it.
opener: |
  (what|where|when|who|which|why|how) (<aux>|much|long|many|about|time|kind|<information>)
  (can|could|do|does|is|are|will|would|may|should) <subject>
  is (it|this|the|that) _|(can|could) (someone|somebody)
  [please] [also] ((give|tell|get|find|send|show|provide) me|let me (know|have)|find out)
  i [also|just|will|still|would] [also] (need|want|like) (to know|[the|their|his|her] [_] <information>)
after_an_object: (is|book|confirm|like|love|got|do|take|with) (it|that|this) $|(for|to|with|by|suits) me $|thank you $
# Words after which an opener belongs to what came before: "that is it then", "tell me what is best".
no_break_after: (that|it|this|which|i|we|you|they|to|know|me|not|is|name|number|email|address|WHEN|PARTY|<wh>|son|daughter|someone|somebody) $
question: |
  ^ [<lead_in>] [<lead_in>] [<lead_in>] ([in|at|on] <wh> _|(is|are|does|did|was|has|am) _|<aux> (<subject>|someone|somebody|anyone|my|your|STAFF)|(can|could|will|would|should) (it|that|this|the|WHEN|_ come|_ be) _|do (the|your|kids|children))
  <asking_to_be_told>
not_question: ^ sure why not $|let me know if (you|there|that|anything)
# Asks for nothing beyond what the rest of the message says.
asks_for_help: ^ [<lead_in>] (<will_you> help|is (that|this) something you can (help|do|fix)) [me|us] [out|with [that|this|it]] [at all] [please] $
asking_to_be_told: |
  (tell me|let me know|find out|(like|want|need|love) to know|wondering|i wonder|curious)
  (give|get|send|text|show|provide|need|want|like|love|find|share|look up|check|require) [me|us] [with|is] (the|their|your|his|her|its|a|an) [_] [_] <information>
  (give|get|send|need|want) [me] <information>|not [think i] (have|know|got) (the|their|your) [_] <information>
  ^ [<lead_in>] [<lead_in>] [the|their|your|his|her|its] [average|contact|street|phone] <information> [and [the|their] [_] <information>] [please|too|as well] $
information: |
  address|location|directions|number|phone|digits|contact|details|info|information|rating|ratings|reviews|review|rated|city|adress
  price|prices|cost|hours|website|parking|receipt|reminder|confirmation

refers_back: ^ [<lead_in>] (<wh>|<aux>) [much|long] [<aux>] (it|that|this|they)
the_place: you|they|it|you guys|you lot|(the|your|this|their) (salon|shop|office|clinic|practice|studio|garage|gym|place|business|store)
the_service: |
  [a|an|the|your|my] [_] SERVICE [and [a] SERVICE] [appointment|session|class]
it: it|that [one]|this [one]|one|(the|an|my) (appointment|visit|session)
end: |
  [please|again|exactly|roughly|usually|there|then|these days|by the way|WHEN] [with STAFF] ($|and|or|in case|so i)

open_days: sat|sun|wed|mon|[bank|public] (holiday|holidays)|easter|thanksgiving|christmas|every day|all day
hours: |
  (opening|business|office|working|your|their) (hours|times $)|opening times|^ [WHEN] hours [on] [WHEN] $|hours of operation
  what are the hours <end>
  (are|is|do|does|will) <the_place> [be] [still] (open|close|closed|shut) [on|at|until|till|in|over|for] [the] ($|WHEN|late|early|now|lunch|and|until|till|<open_days>)
  ^ [you] open [on] WHEN $
  (what time|when|what days|which days|how late) <aux> <the_place> [_] (open|close|shut|closed)
address: |
  where (are|is) <the_place> [located|based|at|situated] <end>
  (where|how) (can|do) i (find|get to) (you|them|the (salon|shop|office|clinic|practice|studio|garage|gym)) <end>|where <the_place> (are|is) [located|based] <end>
  (your|their|(is|me|need|have|get|know|and|^) the|salons|what) [street|exact|full] (address|location) ((of|for) <the_place>|<end>)
  ^ [and] (address|location) [please] $|whereabouts are you
phone: |
  (your|their|the|a) (phone|contact) number ((of|for) <the_place>|i can|to call|<end>)
  (your|their) (number|phone) <end>|^ phone number [please] $|(and|or) phone number $
  (what|which|a) number (can|do|should|to|i can) [i] (call|ring)|how (can|do) i (call|phone|ring) you
price: |
  is (a|an|the|your) [_] SERVICE free $
  how much [roughly|approximately] [is|are|for|does|do|would|will] (<the_service>|<it>) [cost|be|going to (be|cost)] <end>
  how much [do you charge|do i pay|will i pay] [for (<the_service>|<it>)] <end>
  how much (is it|does it cost|would it be|would it cost) (for|to (get|have|book)) <the_service>
  what (would|will) <the_service> (be|come to) [all in] <end>
  (what|which) is [the|your] cheapest [one|option|service] $
  what (does|do|would|will|is) (<the_service>|<it>) cost <end>|what do you charge [for <the_service>] <end>
  (price|prices|cost|rate|rates|pricing) (of|for) <the_service>|SERVICE (price|prices|cost|rates)
  (^|your|is the|are the|and) (price|prices|pricing|rates|fees|cost) [like] <end>|price list <end>
# A price question, if the rest describes a service.
price_of_a_need: how much|what (does|would|will|is) it [going to] cost|what do you charge|(price|cost) (to|for|of)
duration: |
  how (long|much time) [is|does|do|will|would|for] (<the_service>|<it>) [usually|normally] [take|last|be] <end>
  how long (does|will|would) it take (for|to (get|do|have)) <the_service>|how long should i allow [for <the_service>] <end>
  (^|and) how long <end>|(duration|length) of <the_service>|how much does <the_service> last
services: |
  (what|which) [other|kind of|kinds of|sort of] (services|treatments|classes) ([do|can] (you|they|i) (offer|have|do|provide|run|book)|are [there|available|offered|running]|$) [on] <end>
  what (do|can) (you|they) [guys|lot] [actually|exactly|even|all] (do|offer|provide) <end>|what is on $|what (can i book|are your services)
  (do|does) <the_place> [also] (do|offer|provide|have) [any] <the_service> <end>
  (your|the|class) timetable $|(class|your) schedule $|(when|what time|what days|which days) (is|are) [the|your] (SERVICE [class|classes]|classes) [on] $
  (list of|your) services $|^ services $
team: staff|stylists|dentists|doctors|barbers|therapists|trainers|technicians|mechanics|instructors
staff: |
  who (works (there|here|for you)|is on (the|your) team|can i (see|book with)|are (the|your) <team>|does <the_service>)
  who (teaches|is teaching) [<the_service>] <end>
  (which|what) <team> (do you have|are there|work)
service_area: |
  (what|which) (area|areas|postcodes|zip codes|towns) do you|(service|coverage) area|how far do you (travel|go|come)
  do you (cover|serve|come to|work in) ((my|this|our|the _) (area|postcode|town)|ADDRESS)|do you (come out|travel) to
# A question that leans on an earlier one: "and on Sundays?".
follow_up: ^ (and|what about|how about)
# Has the shape of a question, and puts forward a time, a service or a person.
proposing: |
  (how|what) about|instead|make (it|that)|(change|move|switch|swap|push|shift|bring|bump) [it|that|this|the _] [back|forward|over] (to|for)|(can|could|shall) (we|i|you) [please] (do|try|go|say|have|get)
  (can|could) (i|we|you) (get|have|book) PARTY|(i|we|you) PARTY $
  (WHEN|STAFF) [still] (work|ok|possible|be (ok|possible|fine))|anything|something
  appointment|appointments|slot|slots|opening|openings|availability|available|reservation|space|spot|earlier|later|sooner
  STAFF ... (do|see|take|fit)|time for [<det>] [_] SERVICE|(do|fit in|add|add on|remove|drop|skip|take off|also (get|have)) [<det>] [_] SERVICE
open_question: <wh> (<aux>|much)|(do|are|is) (you|they|it|there) _|(will|do) (i|we) get _
