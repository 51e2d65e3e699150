slug: linden-dental
name: Linden Dental
template: dental
timezone: Europe/Dublin
locale: en-IE
currency: EUR
owner_email: owner@example.com
address: 3 Linden Terrace, Galway
phone: "020 910 0148"
hours: {mon-thu: ["08:30-13:00", "14:00-18:00"], fri: ["08:30-15:00"]}
widget: {color: "#0e7490"}
resources:
  - {key: chair, name: Chair, count: 3}
staff:
  - {key: okafor, name: Dr Okafor}
  - {key: byrne, name: Dr Byrne, hours: {tue-thu: ["08:30-13:00", "14:00-18:00"]}}
  - {key: marta, name: Marta}
  - {key: niamh, name: Niamh, hours: {mon-wed: ["08:30-13:00"]}}
services:
  - key: check-up
    name: Check-up
    description: Teeth, gums and bite, with X-rays if they are due. For adults and children.
    minutes: 30
    price: "60.00"
    staff: [okafor, byrne]
    needs: [chair]
    recall_days: 182
    aliases: [checkup, exam, dentist]
    asked_as: [I haven't had my teeth looked at for a while]
  - key: hygiene
    name: Hygiene visit
    description: A scale and polish with Marta or Niamh. Have it just before your check-up, in one visit.
    minutes: 45
    price: "80.00"
    staff: [marta, niamh]
    needs: [chair]
    recall_days: 182
    aliases: [hygienist, hygiene, cleaning, scale and polish]
    asked_as: [I want my teeth cleaned]
  - key: problem
    name: Problem visit
    description: For a tooth that hurts, has chipped or has lost its filling.
    minutes: 30
    price: "75.00"
    staff: [okafor, byrne]
    needs: [chair]
    aliases: [filling, broken tooth, chipped tooth]
    asked_as: [my tooth hurts, I have a toothache, my crown came off]
  - key: whitening
    name: Whitening consultation
    description: Find out whether it would suit your teeth, and what it would cost.
    minutes: 15
    price: "0"
    staff: [byrne]
    needs: [chair]
    aliases: [whitening]
examples:
  - name: Hygienist then dentist, two children under one email, and their recall
    chat:
      - {say: "I'd like to see the hygienist and then the dentist on Thursday at 9", step: patient}
      - {say: been before, step: pain}
      - {say: no pain, step: contact}
      - {say: "Sam Taylor, sam@example.com, 085 012 3456", step: confirm, hear: "Marta, Dr Okafor"}
      - {say: "yes", step: done}
      - {say: "can I also book check-ups for my kids Leo and Emma on Thursday at 4? Existing patients, no pain", step: confirm}
      - {say: "yes", step: done, hear: the same for Emma}
      - {tap: Book for Emma, step: patient}
      - {tap: Been before, step: pain}
      - {tap: No pain, step: slots}
      - {say: at 4, step: confirm, hear: for Emma}
      - {say: "yes", step: done}
      - {wait_days: 190}
    booked:
      - hygiene+check-up 2027-03-11 09:00 with Marta, Dr Okafor for Sam Taylor
      - check-up 2027-03-11 16:00 with Dr Okafor for Emma
      - check-up 2027-03-11 16:00 with Dr Byrne for Leo
    mailed: [recall to sam@example.com]
