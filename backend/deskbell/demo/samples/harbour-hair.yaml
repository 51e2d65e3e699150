slug: harbour-hair
name: Harbour Hair
template: salon
timezone: Europe/London
locale: en-GB
currency: GBP
owner_email: owner@example.com
address: 8 Slipway Road, Falmouth
phone: "01632 960 214"
hours: {tue-wed: ["09:00-18:00"], thu: ["09:00-20:00"], fri: ["09:00-18:00"], sat: ["09:00-16:00"]}
booking: {step_minutes: 15, notice_hours: 1, horizon_days: 90, cutoff_hours: 24}
widget: {color: "#0f766e"}
staff:
  - {key: ana, name: Ana}
  - {key: ben, name: Ben, hours: {wed-fri: ["10:00-18:00"], sat: ["09:00-16:00"]}}
  - {key: noor, name: Noor, max_per_day: 6}
services:
  - key: cut
    name: Haircut
    description: A wash, a cut to suit how you really wear it, and a finish.
    minutes: 45
    price: "42.00"
    by_staff: [{staff: ana, minutes: 60, price: "55.00"}, {staff: ben, minutes: 30, price: "34.00"}]
    aliases: [cut, trim, restyle]
    asked_as: [my hair is getting too long, I want to go shorter]
  - key: colour
    name: Colour
    description: Roots or all over, with ammonia-free colour.
    minutes: 90
    price: "78.00"
    processing: {after: 30, minutes: 45}
    by_staff: [{staff: ana, price: "92.00"}]
    buffer_after: 15
    staff: [ana, noor]
    aliases: [color, dye, tint, roots]
    asked_as: [cover my greys, I want to go darker]
  - key: highlights
    name: Highlights
    description: Foils or balayage, toned and dried.
    minutes: 120
    price: "110.00"
    processing: {after: 60, minutes: 30}
    buffer_after: 15
    staff: [ana, noor]
    aliases: [balayage, foils]
    asked_as: [I want some lighter streaks]
  - key: blow-dry
    name: Blow-dry
    description: Smooth, bouncy or beachy, for tonight or for no reason.
    minutes: 30
    price: "28.00"
    aliases: [blowout, wash and style]
    asked_as: [I need my hair styled for a party]
  - key: beard
    name: Beard tidy
    description: Shaped with clippers and scissors, and a hot towel.
    minutes: 15
    price: "14.00"
    staff: [ben]
    aliases: [beard trim, beard]
examples:
  - name: Colour and cut in one visit, with the stylist free while the colour sets
    chat:
      - {say: "how much is a haircut?", hear: "with Ana: 1 hour, £55.00; with Ben: 30 min, £34.00"}
      - {say: "I'd like a colour and cut with Ana on Wednesday at 10", step: contact}
      - {say: "Sam Taylor, sam@example.com", step: confirm, hear: £147.00}
      - {say: "with Noor instead", step: confirm, hear: Price to £120.00}
      - {say: "yes", step: done}
      - {visitor: Kim, say: "Blow-dry with Noor on Wednesday at 10:30. Kim Lee, kim@example.com", step: confirm}
      - {visitor: Kim, say: "yes", step: done}
    booked: [colour+cut 2027-03-10 10:00 with Noor, blow-dry 2027-03-10 10:30 with Noor]
