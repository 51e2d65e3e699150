# What a yes may be made of. Model-written; the notation is described in phrases.py.
# Whatever is not listed here prevents a yes, so a gap costs one more question and never a wrong booking.

very: very|really|so|just|all|absolutely|totally|perfectly|exactly|quite|both|definitely|completely|also|indeed|about|most|now
good: |
  good|great|fine|perfect|right|correct|ok|alright|all right|excellent|wonderful|fantastic|lovely|brilliant|awesome
  nice|ideal|super|cool|amazing|accurate|confirmed|acceptable|suitable|convenient|splendid|terrific|spot on|grand
  superb|fabulous|brill|fab|beautiful|outstanding|marvelous|marvellous|reasonable|doable|in order|satisfactory|agreeable|true|sweet|good to go
restated: |
  [on|at|for] [the|a|my] (WHEN [and time]|SERVICE [appointment])|[with] [<titles>] STAFF
offer: |
  [all [of]] (that|this|the|those|these|your) [appointment] (time|date|day|slot|appointment|booking|details|information|info|schedule|one|plan|summary|reservation) [and (time|date)]
  [all [of]] (that|this|it|those|these|they)|(everything|what) you [just] (said|have)|everything|all|<restated>
for_me: (for|with|to|by) (me|us|my (schedule|plans|calendar))
seems: (sounds|looks|seems) like
the_booking: it|that|this|me [in]|us [in]|all [of] [that|it|this]|everything|(the|that|this|my|an|those|these) (appointment|booking|reservation|slot|time|details|one) [details]

asks_to_book_it: (can|could|would) you [please] (book|confirm) (it|that) [for me] [please] $
plain_yes: yes|yeah|confirm|book|go ahead|correct|perfect
agreement: |
  yes|yeah|absolutely|definitely|certainly|indeed|exactly|precisely|affirmative|agreed|confirmed|correct|deal|approved
  of course|for sure|sure thing|by all means|you bet|perfect|all (good|set|correct) [for the appointment]|spot on
  <offer> [all] (is|are|sounds|sound|looks|look|seems|seem|(seems|appears) to be|(will|would|should) be) [<very>] [<very>] <good> [<for_me>|to (proceed|book|go ahead)]
  [<offer>] (sounds|sound|looks|seems) ([<very>] <good>|like a [good|great] (plan|time|idea|winner|deal)) [<for_me>]
  [<offer>] [all|really|also] (works|suits [me|us]) [out] [<very>] [well|great|fine|perfectly|nicely|perfect|good|best] [<for_me>]
  <offer> (will|would|should|does|seems to) [all] (work [out]|do|suit [me|us]) [<very>] [well|great|fine|perfectly|nicely|best] [<for_me>]
  [that|this|it] <seems> (it|that|this) (will|would|should) (work|be <good>) [<for_me>]|i can (make|do) (that|it) [time|work]
  (that|this|<restated>) work [well|great|fine] [<for_me>]|(WHEN|STAFF) (it is|fine|good|ok|great)|<good> <for_me>
  (that|this|it) (is|sounds like) [<very>] ((what|how|the (one|time|appointment)) i (want|wanted|need|needed|said|asked for|meant|would like|like|requested|had in mind|(was|am) (looking|hoping) for) [it]|it|the one|the plan|my (wish|desire|request))
  (that|this|it) is (the|my|a) <good> (date and time|time and date|one|time|date|day|plan|information|info|appointment) [<for_me>]
  [<offer>] [all] (fits|suits) [my schedule] [perfectly|well|nicely]
  [<offer>] [all] checks out|(will|would) be [<very>] <good>|we are [all] (set|good to go)|(that|it) should do it
  [[it] <seems>] you (got|have got|have) (it|that|everything|[all] the details) [all] [right|correct] [this time]|you (heard|understood) [me] (right|correctly)|right you are|you are [<very>] (right|correct) [about that]
  send [it|that|the request] [off|over|through]|oops (yes|yeah)|whatever (book|do) it|^ ye $
  [i|we] [do|both|all] (confirm|agree|accept|approve) [to|with|of] [<the_booking>|you]
  [you can|you may|let us|i would like to|i want to] (go ahead|proceed|continue) [further] [with <the_booking>]
  [you can|you may|let us|i would like to|i want to|i would like you to] (book|confirm|reserve|schedule|finalize|finalise) [<the_booking>] [in] [for (me|us|then|that time)]
  <asks_to_book_it>|go on [then]|try (that|it)|[i am] happy with (that|it|this)|(nailed|you nailed) it|bingo|sure why not|right on|ok (dokie|dokey|doke)|(great|good) stuff|you said it|good to go
  i (certainly|sure|surely|definitely|absolutely) (do|would|am)|(that|it) (sure|certainly) (is|does)|(that|it) is a (yes|deal|go)
  si|claro [que si]|vale|de acuerdo|perfecto|confirmo|oui|d accord|daccord|parfait|je confirme|ja|genau|einverstanden|perfekt|passt
  [let us] (do (it|that|this) [for me]|go for it|go with (it|that))|please (do|try that|make it $)|[i want to|i would like to] make (the|that) (appointment|booking|reservation) [for (me|us)]
  lock (it|that) in|set (it|that) up|get it booked|sign me up|count me in|put me down|make it so|i will take (it|that)
  i would (like|love) (that|it)|i (like|love) (that|it)|i am (good|fine|happy|ok) with <the_booking>|i am (sure|positive)|sure is
# Agreement that may be no more than "I hear you".
nod: |
  ok|alright|alrighty|very well|all right|sure|right|fine|cool|no problem|will do
  good enough|just (right|fine)|no (issues|changes|problems|problem) [with (that|it)]|that one|[very] (good|great|excellent|wonderful|fantastic|lovely|brilliant|awesome|nice|super|amazing|splendid|terrific|sweet|brill|fab|grand|ace|superb|beautiful)
courtesy: |
  please|and|then|now|finally|oh|ah|also|too|as well|so|sir|madam|maam|mate|hi|hello|by the way|just|kindly|got it|good job|have a (good|nice|great|lovely) (day|one|week|weekend|evening)
  (thanks|thank you|cheers|many thanks) [[ever] so [very] much|very much|a lot|a million|a bunch|again|kindly] [for ((your|the|all your) (help|assistance|time)|that|helping [me]|doing (that|this))]
  [i] [really] appreciate (it|that|your help)|[that would be] (much appreciated|[very|most] helpful)|(that is|much) better|see you [then|there|soon]|can not wait|[i am|we are] looking forward to it
  (it|that) (is|does|will|would)|i (do|am|would|will) $|they are $|that is all [i need|i needed]|bye|goodbye
  por favor|[muchas] gracias|sil (vous|te) plait|svp|merci [beaucoup]|bitte|gerne|danke [schon|sehr]|vielen dank
  <restated>|x|xx|you are (the best|a star|a lifesaver)|you have been [very|so|a] [big|great] (helpful|help)|well done|🙂|😊|😀|😁|🙏|🎉|❤
yes_so_far: ^ [oh|well|ah] [yes|yeah|correct|absolutely|definitely|of course] [please|thanks|thank you] [and]
# Made of the words of a yes, and something else.
false_friend: |
  (i|we) (will|should|would) [just] (confirm|book|reserve|schedule)|(want|like) to confirm (the|my)|send ... to|confirm ... with|book ... too
  ^ correct ((it|that|this) [please|for me] $|the|my)|please correct|us (both|all)|(all|both) of us
  (i am|we are) (good|fine|ok|alright|done) ($|thanks|thank)
half_hearted: |
  (yeah|yes) (right|sure sure) $|^ oh (great|wonderful|fantastic|brilliant|sure|lovely) $|just (great|wonderful|fantastic|brilliant) $
  sure sure|yeah yeah (yeah|sure)|ja ja|^ (great|wonderful|brilliant|fantastic) just|(and|(ok|yes|yeah|right) so) $
  ^ (the (time|date|day)|[<titles>] STAFF) (is|works|sounds|fine|ok) [_] $
# "I'm done", unless a plain yes comes with it.
leaving: that is all ($|i)|bye|goodbye|^ (that|it) is (ok|alright|all right) (thanks|thank you)

# Anything in a question or remark that hints at a change, a condition or a doubt.
reservation: |
  but|though|although|however|unless|provided|providing|assuming|long as|first|before|until|wait|hold|yet|depends
  not|no|never|without|why|really|seriously|kidding|joking|joke|sure|maybe|think|wrong|mistake|typo|meant|said|mean
  change|changed|move|moved|switch|swap|make (it|that|this) _|instead|rather|prefer|actually|another|different|alternative|alternatives
  cancel|undo|stop|reschedule|postpone|push|shift|add|remove|update|fix|correct (it|the|my|that)|new|old
  earlier|later|sooner|earliest|soonest|latest|late|early|cheaper|cheapest|shorter|longer|better|best|less|lower|expensive|discount
  available|availability|free $|slot|slots|opening $|openings|times $|possible|chance|anything|someone|somebody|anyone
  (how|what) (about|if)|(can|could|shall) we (do|go|try|have)|decide|consider|final|binding|commit|hurry|rush
  my (email|number|phone|name|address)|supposed|who (said|asked|would)|come (to|in|at|on)
  (it|that) [be] (ok|fine|alright|good) $|(it|that|this|SERVICE) work $|day|date|week|month|morning|afternoon|evening|too (much|far|soon)|so (much|long)
  might|perhaps|probably|possibly|guess|suppose|hope|hopefully|almost|nearly|mostly|kind of $|sort of $|except|apart|still (not|thinking)|check (my|with)|tomorrow
  forward|back|next|option|options|choice|(have|has|got) to ($|be)|(have|has) got to|negotiable|negotiate|half|match|skip|leave
  person|online|remote|remotely|video|home|house|branch|nearer|closer|elsewhere|extra
  if|whether|when (i|you|it|my|the)|once|condition|contingent|assuming|subject to|pending|tentative|provisional|pencil|guarantee|promise
# Has such a word, and hints at nothing.
idle: |
  (know|tell me|ask|check|out|wondering|wonder|curious|see|as well as|and) (if|whether)
  if (i|we) (want|need|have) to (call|contact|reach|ring|phone)|if (i|we) (get lost|have [any] questions)|if you (can|could|have it|do not mind)
  (bring|do|know|prepare|need) anything [else]|anything [else] (i|we) (should|need to)|before (i forget|i come|i arrive|coming|the (appointment|visit)|$)
  new (patients|clients|customers)|(best|available) (number|way|phone)|(parking|services|procedures|number|address|rating|reviews) available|<information> if possible|not [think i] (have|know|get|got) (the|their|your) [_] <information> [yet]|i forgot $|(number|parking) (can|should|do) i use
  by the way|other people|no (issues|changes|problem|problems|worries|complaints)|can not wait|before i (go|forget)|in case (i am running late|i get lost|i need to _)|or not|by [any] chance|what (kind|sort) of|i think (i need|i will need)|(how|what) about (the|their|your|his|her) [_] <information>
weighing_up: mean|what (do|should) i do|what now|much|price|prices|cost|charge|long|policy|refund|deposit|pay
