name: Hair and beauty salon

steps:
  - kind: service
  - kind: staff
  - kind: contact
  - kind: slots
  - kind: confirm

wording:
  ask_service: What would you like to have done?
  ask_staff: Do you have a favourite stylist?
  row_staff: Stylist
  ask_add: What else would you like to have done?

sample_questions:
  - What are your prices?
  - When are you open?

safety:
  - phrases:
      - allergic reaction
      - chemical burn
      - scalp is burning
      - face is swelling
      - face is swollen
      - dye in my eye
      - bleach in my eye
      - "can't breathe"
      - cannot breathe
    advice: >-
      Rinse off any product with plenty of cool water. If there is swelling, trouble breathing or product in an eye,
      call your local emergency number now. Please don't wait for a reply here.

starter:
  hours: {tue-fri: ["09:00-18:00"], sat: ["09:00-16:00"]}
  booking: {step_minutes: 15}
  services:
    - key: cut
      name: Haircut
      minutes: 45
      aliases: [cut, trim, restyle, skin fade, short back and sides, layers]
      asked_as: [my hair is getting too long, I want to go shorter, my ends are split]
    - key: colour
      name: Colour
      minutes: 90
      processing: {after: 30, minutes: 45}
      aliases: [color, dye, tint, roots, toner, regrowth]
      asked_as: [cover my greys, my roots are showing, I want to go darker]
    - key: highlights
      name: Highlights
      minutes: 120
      processing: {after: 60, minutes: 30}
      aliases: [balayage, foils, lowlights]
      asked_as: [I want some lighter streaks, I want to go blonde]
    - key: blow-dry
      name: Blow-dry
      minutes: 30
      aliases: [blowout, wash and style]
      asked_as: [I need my hair styled for a party]

examples:
  - name: Everything in one message
    staff: [Ana, Ben]
    chat:
      - {say: "Haircut Tuesday at 3, I'm Sam Taylor, sam@example.com", step: confirm, hear: Tuesday 9 March}
      - {say: yes please, step: done}
    booked: [cut 2027-03-09 15:00]

  - name: A price is a question, until the yes
    staff: [Ana, Ben]
    chat:
      - {say: "how much is a trim?", step: none, hear: Haircut}
      - {say: "and highlights?", step: none, hear: Highlights takes}
      - {tap: Book Highlights, step: staff}
      - {say: "don't mind", step: contact}
      - {say: "Sam Taylor sam@example.com", step: slots}
      - {say: "any chance of thurs morning?", step: slots, hear: Thursday}
      - {say: "10", step: confirm}
      - {tap: Confirm booking, step: done}
    booked: [highlights 2027-03-11 10:00]

  - name: Changing their mind three times
    staff: [Ben, Ana]
    chat:
      - {say: "can I get a trim on Friday at 2pm? Sam Taylor, sam@example.com", step: confirm, hear: Ben}
      - {say: yes but not with Ben, step: confirm, hear: with Ana}
      - {say: actually a colour instead, step: confirm, hear: Colour}
      - {say: "yes, but at four", step: confirm, hear: "16:00"}
      - {say: perfect, step: done}
    booked: [colour 2027-03-12 16:00 with Ana]

  - name: A described need, a typo and a wrong email
    staff: [Ana, Ben]
    chat:
      - {tap: Book an appointment, step: service}
      - {say: I want to hide my grey hair, step: staff, hear: Colour}
      - {say: anna, step: contact}
      - {say: "Sam Taylor, sam@example.org", step: slots}
      - {say: as soon as possible, step: slots, hear: soonest}
      - {say: first one, step: confirm}
      - {say: wrong email, step: confirm, hear: email}
      - {say: sam@example.com, step: confirm, hear: sam@example.com}
      - {say: ok book it, step: done}
    booked: [colour 2027-03-09 09:00 with Ana]

  - name: A reaction is an emergency
    chat:
      - {say: "I think I'm having an allergic reaction to the dye", step: none, hear: emergency number}
    status: escalated

  - name: Several services, added and taken off
    staff: [Ana]
    chat:
      - {say: "a cut and colour on Tuesday at 10 please. Sam Taylor, sam@example.com", step: confirm, hear: Haircut + Colour}
      - {say: can you add a blow-dry, step: confirm, hear: Haircut + Colour + Blow-dry}
      - {say: cancel the colour, step: confirm, hear: Service to Haircut + Blow-dry}
      - {say: my roots are a mess by the way, step: confirm, hear: added that as a note}
      - {say: "yes", step: done}
    booked: [cut+blow-dry 2027-03-09 10:00]

  - name: By chips, then moved and cancelled
    staff: [Ana, Ben]
    chat:
      - {tap: book, step: service}
      - {tap: "service:colour", step: staff}
      - {tap: add}
      - {tap: "add:cut", step: staff}
      - {tap: anyone, step: contact}
      - {say: "Sam Taylor, sam@example.com", step: slots}
      - {tap: "Tue 9 Mar, 09:00", step: confirm}
      - {tap: confirm, step: done}
      - {tap: "move:booking", step: slots}
      - {tap: "Wed 10 Mar, 09:00", step: confirm}
      - {tap: confirm, step: done, hear: Moved}
      - {tap: "cancel:booking", step: confirm}
      - {tap: confirm, step: done, hear: Cancelled}
