# What may come with a yes, and whether it leaves the yes standing. Model-written.
harmless: |
  everything you said is accurate | you have the details down correctly | that matches what i asked for | it all looks in order
  that is the one i was after | this is just what i needed | that fits my day well | it suits my plans | that is how i'd like it
  the information is all accurate | that was my request | that'll do the job | that is okay to go ahead with | would be lovely
  please get it booked | go ahead and put it in the diary | please arrange that for me | make the booking | set it all up | carry on
  i'll be there | i'm looking forward to it | i'm so excited | my daughter will be thrilled | i'm glad that worked out | what a relief
  thanks for sorting that | you've been very helpful | you did a great job | that was easy | thank you for your patience | nice work
  one more thing | i have a question | i forgot to ask | out of curiosity | for my records | last question | just wondering
  their address would be useful | i could use the phone number | send me the details | i still need directions | email me a confirmation
  it would help to know where it is | tell me more about the place | i'd like to hear what people think of them | remind me the day before
  what is their rating | how many stars does it have | are the reviews good | how well is the doctor rated | is she any good
  where is it located | which part of town are they in | what city is that in | how do i get there | is it near the station
  how can i contact them | what number do i call | do they have a website | how do i get in touch | what is the street address
  is it a unisex salon | do they serve both men and women | do they offer cosmetic services | do they do whitening | is it unisex
  can i get cosmetic work there | does the dentist do veneers | what kind of doctor is he | what is her speciality | do you see children
  is he a psychiatrist or a counsellor | what sort of therapy does she practise | is it a general practitioner | can you give it to me | before i forget | i forgot
  where do i park | is there wifi | do you take cards | can i pay in cash | do you accept my insurance | is there wheelchair access
  what should i bring | should i wash my hair beforehand | can i bring my dog | what should i wear | will i get a reminder | when will i hear back
  does it hurt | can i eat beforehand | do you sell gift vouchers | which products do you use | is there a waiting room | do i need id
  is your work guaranteed | will the engineer call ahead | do i pay on the day | is there a lift | should i turn the water off | are you insured | do you have toilets
reservation: |
  my wife has to agree | i need to ask my boss | i'll get back to you | let me sleep on it | give me a minute | i have to look at my diary
  i'll tell you tomorrow | i'm still deciding | i have my doubts | in principle | in theory | more or less | i suppose | for the moment
  it depends on work | weather permitting | fingers crossed i can come | i might be busy | i may have a clash | i'm double booked
  the price is steep | that's a lot of money | it costs more than i expected | can you do it for less | is the price negotiable | can i get a special rate
  that's a long wait | it is quite far away | the time is awkward | i was hoping for something closer | i'm unhappy with that
  make it blonde | the deluxe one | the short version | with a senior stylist | at the downtown branch | at my house | over video
  for two people | it's for my son | my friend is coming too and needs one | put my husband down as well | book a second one | every week
  and a manicure | throw in a wash | i also want my nails done | can you do my eyebrows too | plus an oil change | double the length
  use my work email | my surname has two t's | you spelled it incorrectly | the email has an error | i moved house | put it in her name
  can i bring it forward | does it have to be then | is that the only choice | what other times are there | can it be done quicker
  can i have a woman | who else could do it | can i back out | can you keep it open for me | do i have to | what are my options
  what does that mean | what am i agreeing to | which one was it | what time was that | is that right | what did you book | i'm confused
  scrap it | forget it | take it off | i'll go elsewhere | i'll phone you myself | i'll book it myself | start again | i take that back
  as if | in your dreams | whatever | if you say so | like that will happen | i was being sarcastic | the name is right | that part is fine
  i understand | i hear you | i'm still here | i read it | i can see the summary | that is what it says | that used to work | last time was good
