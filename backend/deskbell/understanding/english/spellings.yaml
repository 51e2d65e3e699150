# What people type, without apostrophes, and the words that it stands for. Model-written.
i am: im
i have: ive
i would: i'd id
i will: i'll
we are: we're
we will: we'll
we would: we'd
we have: weve
you are: youre
you have: youve
you will: youll
they are: theyre
it is: its
it will: itll
it would: itd
that is: thats
that will: thatll
that would: thatd
there is: theres
here is: heres
everything is: everythings
all is: alls
he is: hes
she is: shes
what is: whats wats
where is: wheres
when is: whens
who is: whos
whoever is: whoevers
how is: hows
name is: name's names
let us: lets
do not: dont
does not: doesnt
did not: didnt
is not: isnt aint
are not: arent
was not: wasnt
can not: cant cannot
could not: couldnt
will not: wont
would not: wouldnt
should not: shouldnt
have not: havent
has not: hasnt
want to: wanna
going to: gonna
got to: gotta
give me: gimme
let me: lemme
i do not know: idk dunno
never mind: nevermind nvm
no problem: np
by the way: btw
thank you: thankyou ty tysm
thanks: thx thanx thnx thks tks ta
please: pls plz plse pleas
you: u
about: bout abt
your: ur
are: r
with: w
what: wat wot
and: "&"
yes: ya yep yup yea yeh yah yess yesss yas aye yse yeap yeps yessir y 👍 ✅ ✔ 👌
no: nah naw noo nooo 👎 ❌
ok: okay okey oki okie k kk
alright: allright
hello: hiya heya howdy helo hii hiii heyy greetings yo
appointment: appt appmt
right: rigth rite riht rihgt
works: woks wroks
good: gud goood
fine: fien
book: bok boook bokk
for: foe fro fpr
talk: tlak
speak: speek spek
chat: caht
appointments: appts
phone: ph mob tel telephone cell cellphone
email: e-mail
cancelled: canceled
someone: some1
something: smth sth
photo: pic pics photos picture pictures image
