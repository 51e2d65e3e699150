slug: maple-tax
name: Maple Tax
template: general
timezone: America/Toronto
locale: en-CA
currency: CAD
owner_email: owner@example.com
address: 27 Ledger Street, Ottawa
phone: (613) 555-0178
hours: {mon-thu: ["09:00-12:00", "13:00-17:00"], fri: ["09:00-13:00"]}
booking: {step_minutes: 30, notice_hours: 4, horizon_days: 60}
widget: {color: "#9a3412"}
services:
  - key: intro
    name: Introductory call
    description: Tell us where you stand, and hear what we would do and what it would cost.
    minutes: 20
    price: "0"
    remote: true
    aliases: [intro, first call, consultation]
  - key: personal
    name: Personal return
    description: We go through your slips together by video, then file for you.
    minutes: 60
    price: "180.00"
    remote: true
    aliases: [tax return, personal taxes]
    asked_as: [I need to file my taxes]
  - key: business
    name: Small business review
    description: Books, sales tax and instalments, for freelancers and small companies.
    minutes: 90
    price: "320.00"
    remote: true
    aliases: [business taxes, bookkeeping]
    asked_as: [I am self-employed and behind on my books]
