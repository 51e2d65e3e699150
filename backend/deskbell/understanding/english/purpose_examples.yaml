# Why people write to a front desk, other than to book or to ask what it knows. Model-written.
complaint: |
  i had my hair done with you and it has gone a horrible colour | the cut i got is uneven | you took far too much off
  your plumber left a mess in my kitchen | the pipe you mended has started leaking again | your man was here and it is still broken
  the filling you did has fallen out already | it has hurt ever since you treated it | the repair didn't last a week
  my car has made a noise ever since you worked on it | you scratched my door | the same fault is back after i paid you to fix it
  you've taken the money twice | the bill is higher than you quoted | i was charged for something i never had | this invoice is wrong
  give me my money back | i expect to be refunded | stop taking money from my card | i cancelled and you still billed me
  i'm not paying for that | i was told one price and charged another | you billed us for more than we use
  nobody turned up for my appointment | your engineer was meant to be here an hour ago | i stayed in all day for nothing
  i've rung three times and nobody answers | i've been waiting a week for a reply | you cancelled on me at the last minute
  the receptionist was rude to me | the teacher started twenty minutes late | the place was filthy | i was kept waiting for ages
  i want to make a complaint | i am very unhappy with my last visit | this isn't good enough | i'll be leaving a bad review
  you made a mistake on my paperwork and i got fined | the work was not what we agreed | i want this put right for free
  send him back to do it properly | i want it redone | i came in last week and i hate it | it looks nothing like what i asked for
own_matter: |
  is my car finished yet | when can i collect my vehicle | any news on my repair | has the part come in | what did you find wrong with it
  how is my case coming along | have you filed my return yet | are my results back | did you get the documents i sent | any update on my quote
  what is the status of my ticket | has anyone looked at my request yet
  where is your technician | is he on his way | what time will he get here today | i'm outside and the door is locked
  i'm going to be ten minutes late | i'm stuck on the bus | please tell her i'm on my way | can you pass a message to my stylist
  i left my jacket at your place | i think i lost my keys in the changing room | did anyone hand in a phone
  i got a bill that i don't understand | i already paid that invoice | how much do i owe you | can you resend my receipt | i need a copy of my records
  please end my membership | i want to put my membership on hold | i need to update my card details | how many classes are left on my pass
  i have moved house, please update my details | take me off your mailing list | i never received the confirmation | the link hasn't arrived
  can you send me a written proposal | i need a letter for my insurer | can you send my x-rays to another practice | i need a repeat prescription
  could you look at something else too while it's in | please add a note to my booking | the key is under the mat | ring the tenant when you arrive
  please send the invoice to my landlord | just so you know i have an allergy | can you let the teacher know about my injury
  i'd like to apply for a job | do you take apprentices | we sell marketing services, who makes the decisions | i'm a supplier and want to send a catalogue
medical: |
  what painkiller should i take | can i take ibuprofen with paracetamol | do i need antibiotics | how many tablets is it safe to take
  is it infected | is it normal for my gum to bleed | what could be causing this pain | should i be worried about this lump
  what can i do for the pain until then | will i need a root canal | is it safe with my blood thinners | why is my tooth sensitive
  is it safe while i'm pregnant | i'm six months pregnant, is this class ok for me | can i exercise with a slipped disc
  i've just had surgery, can i still take part | will it be bad for my knee | i have high blood pressure, is it safe for me
  i have a rash on my scalp, what should i put on it | what is wrong with me | is this serious | can i eat after the anaesthetic
too_dear: |
  that's a lot | that's expensive | too pricey for me | bit steep | wow that is dear | i can't afford that | how much?! that's crazy
  can you do it any cheaper | is that your best price | it's cheaper down the road | that's more than i expected | over my budget
  it was less last time | can you knock something off | ouch, that price | seems a lot of money | anything less costly
hurry: |
  hurry up | come on | quickly please | i haven't got all day | get on with it | i'm in a rush | this is taking forever
  how many more questions | why so many questions | are we nearly done | make it quick | can we speed this up | just get it done
leaving: |
  i'll think about it | let me get back to you | i'll check with my wife and come back | maybe another time | i'll leave it for now
  i need to look at my diary first | i'll ring you next week instead | i'll pop in and ask | i'll shop around | i'll try somewhere else
  i'll book later | i'll ask when i'm there | not today, maybe later | i'll be in touch | i was only asking | just browsing | got to go
praise: |
  i came in last week and loved it | best haircut i've ever had | your plumber did a great job | the class was wonderful | really happy with the result
  just wanted to say how good the service was | everyone was so kind | the car runs perfectly now | you've been brilliant | five stars
nod: |
  i see | fair enough | makes sense | got it | good to know | right, ok | hmm ok | oh ok | ah right | understood | noted | cool cool
  that's a shame | oh well | haha | lol | interesting | no worries | that's fine then | gotcha | phew | that's good | nice | testing
need: |
  my garbage disposal is jammed | the toilet keeps running | a radiator has come off the wall | the lights keep tripping | the door won't shut
  i need a new tap put in | we want a shower installed | the outside drain smells | low water pressure upstairs | the dishwasher needs plumbing in
  the clutch is slipping | my exhaust is hanging off | the air con blows warm | the battery keeps going flat | it needs a full service and an mot
  i want a skin fade | i'd like my nails done | i'm after a perm | i want my eyebrows shaped | i fancy a change of look | hair up for a party
  i want straighter teeth | i need a denture | i need a tooth taken out | i'm looking for a massage | i want to get fit | i'm after a spin class
  i need help growing my business | we need advice on our strategy | i need my accounts done | i'm starting a company and need guidance
  i'd like a demo | i'm not sure what i need | i don't know which one to pick | which would you recommend for me | what do i need to book for this
other: |
  where can i park | do you take cards | can i pay in cash | what is your cancellation policy | is there a fee if i miss it | do you take insurance
  what is your refund policy | how do refunds work | is your work guaranteed | how do i make a payment | when is payment due | is a deposit needed
  how much does it cost | what are your rates | is there a student discount | do you sell gift vouchers | do you have memberships | is there a free trial
  what are your opening hours | where are you based | is there wifi | is it wheelchair accessible | are dogs allowed | can i bring my child
  what should i bring | what should i wear | how early should i arrive | can i wait while it's done | do you have a courtesy car | are there showers
  are you licensed | how long have you been in business | which products do you use | do you see children | are you taking new patients
  do i need to be at home | how long does it take | what is included | does that include parts | what happens at the first visit | is it suitable for beginners
  how do i reset my password | how do i add a user | how do i export my data | does it integrate with other tools | is there an api | is my data safe
  the app keeps crashing | i can't log in | the page is blank | i get an error when i save | the sync is not working | how do i change my plan
  how long does delivery take | do you ship abroad | what sizes does it come in | how do i return an item | what is the warranty | how do i use it
  what are the ingredients | how much should i use | which model is best | what's the difference between them | can i use it every day
  what is the deadline | can i claim expenses | what documents do i need | how does it work | what does that mean | what do you mean
  i need a haircut | i'd like a check-up | my sink is leaking | my tooth hurts | oil change please | i want to try yoga | i need my taxes done
  the toilet is blocked | a filling has fallen out | we have no hot water | my brakes are squealing | i chipped a tooth | my roots need doing | it's for my daughter
  tuesday morning | next week | the first one | my name is sam | 12 high street | it's a blue ford | yes | no | hello | thanks
  what's the weather like | tell me a joke | who won the match | what is the capital of peru | asdfgh | banana | blah blah | purple monkey dishwasher
  ok go ahead | today if you can | that one please | sign me up | i don't mind | forget it | 40 oak avenue, 55401 | i'd like a call | no pain
  what will it cost | how much will that be | about how much | what's the total | i'd rather not say | cancel it | i want to book | get me a person
