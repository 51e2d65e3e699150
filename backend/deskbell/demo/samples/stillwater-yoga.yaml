slug: stillwater-yoga
name: Stillwater Yoga
template: fitness
timezone: America/Los_Angeles
locale: en-US
currency: USD
owner_email: owner@example.com
address: 212 Alder Street, Portland
phone: (503) 555-0163
hours: {mon-fri: ["06:30-20:30"], sat-sun: ["08:30-12:30"]}
widget: {color: "#4d7c0f"}
resources:
  - {key: room, name: Studio}
staff:
  - {key: priya, name: Priya}
  - {key: jonas, name: Jonas}
  - {key: lena, name: Lena}
services:
  - key: vinyasa
    name: Vinyasa flow
    description: Steady, warming movement, with options for every level.
    minutes: 60
    price: "22.00"
    seats: 14
    staff: [priya, jonas]
    needs: [room]
    timetable: [{when: "tue,thu 18:00", staff: priya}, {when: "mon,wed,fri 07:00", staff: jonas}, {when: "sat 09:00"}]
    aliases: [vinyasa, yoga]
  - key: yin
    name: Yin and rest
    description: Long, quiet holds on the floor. A good first class.
    minutes: 75
    price: "22.00"
    seats: 14
    staff: [lena]
    needs: [room]
    timetable: [{when: "wed 19:00"}, {when: "sun 10:00"}]
    aliases: [yin, restorative, yoga]
    asked_as: [I want something gentle, I need to unwind]
  - key: reformer
    name: Reformer Pilates
    description: Four machines and close attention. It fills early.
    minutes: 50
    price: "36.00"
    seats: 4
    staff: [jonas]
    needs: [room]
    timetable: [{when: "tue,thu 12:00"}]
    aliases: [reformer, pilates]
examples:
  - name: Seats, a substitute, a waitlist that fills freed seats, and one class called off
    chat:
      - {say: "what's your timetable?", hear: "Tue 12:00 PM, Thu 12:00 PM"}
      - {owner: {does: substitute, at: "2027-03-11T12:00:00", staff: lena}}
      - {say: "Pilates on Thursday at noon for four of us. Sam Taylor, sam@example.com", step: waiver}
      - {tap: I agree, step: confirm, hear: with Lena (4 seats)}
      - {say: "yes", step: done, hear: $144.00}
      - {visitor: Kim, say: "two spots in reformer on Thursday please. Kim Lee, kim@example.com", hear: 2 seats left}
      - {visitor: Kim, say: put us on the waiting list, step: none, hear: on the waitlist}
      - {say: "can we move our booking to Tuesday at noon?", step: confirm, hear: with Jonas}
      - {say: "yes", step: done, hear: Moved}
      - {owner: {does: cancel_class, at: "2027-03-09T12:00:00"}}
    mailed: [offer to kim@example.com]
