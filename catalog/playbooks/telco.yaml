# What a retention team should run on a table shaped like IBM's Telco Customer Churn.
#
# The customer value, contact cost, prices, acceptance rates and the discount's effect are
# illustrative starting values. Replace them with your own, then remove `illustrative` below.
name: telco
description: Offers for telecom customers, ranked by expected net value.
# IBM's table has no dates, so the time that a risk covers is unknown. If you know it for yours:
# period: 12 months
remember_days: 90
id: customerID
target: {column: Churn, left: "Yes", stayed: "No"}
risk_model: additive

policy:
  score: net_value
  customer_value: {column: MonthlyCharges, periods: 12, share: 0.7}  # a year's margin
  contact_cost: 2
  currency: $
  illustrative: true

calls:
  leaving_risk: 0.7  # assumed for someone who asks to leave, whatever the model says
  days_after_declined: 14
  days_after_no_answer: 1

retrieval:
  candidates: all
  query: >-
    Customer with contract {Contract}, payment method {PaymentMethod},
    internet service {InternetService} and monthly charges of {MonthlyCharges}.

columns:
  - {name: gender, type: category, levels: [Female, Male], protected: true}
  - {name: SeniorCitizen, label: senior citizen, words: [senior, elderly, retired, retiree, pensioner], type: category, levels: ["0", "1"], protected: true}
  - {name: Partner, label: partner, words: [married, spouse, wife, husband], type: category, levels: ["No", "Yes"], protected: true}
  - {name: Dependents, label: dependents, words: [children, kids], type: category, levels: ["No", "Yes"], protected: true}
  - name: tenure
    type: number
    unit: month
    minimum: 0
    maximum: 1200
    direction: lowers
    says: has been with us for {value}
    zero: less than a month
  - name: PhoneService
    label: phone service
    type: category
    levels: ["No", "Yes"]
  - name: MultipleLines
    label: multiple lines
    type: category
    levels: ["No", "Yes", No phone service]
  - name: InternetService
    label: internet service
    words: [internet, broadband]
    type: category
    levels: [DSL, Fiber optic, "No"]
    says: {DSL: uses DSL internet, Fiber optic: uses fiber internet, "No": has no internet service}
  - name: OnlineSecurity
    label: online security
    words: [security, internet security]
    type: category
    levels: &add-on ["No", "Yes", No internet service]
    riskiest_first: ["No", "Yes"]
    says: {"No": has no online security, "Yes": has online security}
    lever: {weight: 1, along: ["No", "Yes"], says: add online security}
  - name: OnlineBackup
    label: online backup
    words: [backup, back up]
    type: category
    levels: *add-on
    riskiest_first: ["No", "Yes"]
    lever: {weight: 1, along: ["No", "Yes"], says: add online backup}
  - name: DeviceProtection
    label: device protection
    words: [device/equipment cover/coverage/insurance/protection, device/equipment ... covered/protected/insured, cover/coverage/protection/insurance for/on ... device/equipment, protection plan]
    type: category
    levels: *add-on
    riskiest_first: ["No", "Yes"]
    lever: {weight: 1, along: ["No", "Yes"], says: add device protection}
  - name: TechSupport
    label: tech support
    words: [tech/technical support/help/assistance, help desk, support add on/plan/package]
    type: category
    levels: *add-on
    riskiest_first: ["No", "Yes"]
    says: {"No": has no tech support, "Yes": has tech support}
    lever: {weight: 1, along: ["No", "Yes"], says: add tech support}
  - name: StreamingTV
    label: streaming TV
    words: [TV, television, TV streaming, stream shows]
    type: category
    levels: *add-on
  - name: StreamingMovies
    label: streaming movies
    words: [movie/film, movie/film streaming]
    type: category
    levels: *add-on
  - name: Contract
    label: contract
    words: [term, agreement, commitment, commit/committed, lock in, tie in]
    lacking: Month-to-month
    type: category
    levels: [Month-to-month, One year, Two year]
    riskiest_first: [Month-to-month, One year, Two year]
    says:
      Month-to-month: is on a month-to-month contract
      One year: is on a one-year contract
      Two year: is on a two-year contract
    lever: {weight: 3, along: [Month-to-month, One year, Two year], says: "change the contract to {value}"}
  - name: PaperlessBilling
    label: paperless billing
    words: [paperless, e/electronic/digital/online bill/statement/invoice]
    type: category
    levels: ["No", "Yes"]
  - name: PaymentMethod
    label: payment method
    type: category
    levels: [Electronic check, Mailed check, Bank transfer (automatic), Credit card (automatic)]
    riskiest_first: [Electronic check, Mailed check, Bank transfer (automatic), Credit card (automatic)]
    says:
      Electronic check: pays by electronic check
      Mailed check: pays by mailed check
      Bank transfer (automatic): pays by automatic bank transfer
      Credit card (automatic): pays automatically by credit card
    lever: {weight: 1, to: [Bank transfer (automatic), Credit card (automatic)], says: "switch payment to {value}"}
  - name: MonthlyCharges
    label: monthly charge
    words: [bill, charge, price, rate, cost, fee]
    type: number
    unit: $
    minimum: 0
    direction: raises
    says: pays {value} a month
    lever: {weight: 3, step: -3%, up_to: 30%, says: "lower the monthly charge from {now} to {value}"}
  - name: TotalCharges
    label: total charges
    words: [total, lifetime, altogether, in all, so far, to date, cumulative, overall]
    type: number
    unit: $
    minimum: 0

dependencies:
  - columns: [OnlineSecurity, OnlineBackup, DeviceProtection, TechSupport, StreamingTV, StreamingMovies]
    need: {column: InternetService, is_not: "No"}
    otherwise: No internet service
    start: "No"
  - columns: MultipleLines
    need: {column: PhoneService, is: "Yes"}
    otherwise: No phone service
    start: "No"

actions:
  - id: A_PAYMENT_AUTOPAY
    family: payment
    label: automatic card payments
    words: [autopay, auto pay/payment/billing/debit/card, automatic/recurring payment/billing/card, card on file]
    description: Move the customer to automatic payment by credit card.
    suits: Customers who pay each bill by hand, with an electronic or mailed check.
    benefit: Takes away the monthly chore of paying, and the missed payments that come with it.
    script: >-
      I can set up automatic payments from your credit card, so you won't have to pay each bill
      by hand. Shall I do that for you?
    eligible:
      - {column: PaymentMethod, is_not: [Bank transfer (automatic), Credit card (automatic)]}
    changes:
      - {column: PaymentMethod, to: Credit card (automatic)}
    price: 15
    acceptance: 0.35

  - id: A_CONTRACT_12M
    family: contract
    label: a one-year contract
    words: [annual/yearly, shorter contract/term/one]
    description: Move the customer to a 12-month contract.
    suits: Month-to-month customers who may be ready for a short commitment.
    benefit: Replaces a plan that can be cancelled at any time with a one-year term.
    script: >-
      I can move you from month-to-month to a one-year contract, with the same services you have
      today. Would that suit you?
    eligible:
      - {column: Contract, is: Month-to-month}
    changes:
      - {column: Contract, to: One year}
    price: 50
    acceptance: 0.20

  - id: A_TECH_SUPPORT
    family: support
    label: the tech support add-on
    words: [tech/technical support, techsupport, support, support add on, tech, tech help, helpdesk]
    description: Add technical support to the customer's internet service.
    suits: Internet customers without tech support, who may struggle with faults, wifi or set-up.
    benefit: Gets problems solved before they become a reason to leave.
    script: >-
      I can add tech support to your plan, so there's someone to turn to when something isn't
      working. Would you like that?
    eligible:
      - {column: TechSupport, is: "No"}
    changes:
      - {column: TechSupport, to: "Yes"}
    price: 25
    acceptance: 0.45

  - id: A_ONLINE_SECURITY
    family: security
    label: the online security add-on
    words: [security, online/internet security/sec/protection, antivirus]
    description: Add online security to the customer's internet service.
    suits: Internet customers without online security, who may worry about viruses, scams or privacy.
    benefit: Makes the internet service safer and more valuable.
    script: >-
      I can add online security to your plan, to help keep you safe on the internet. Would you
      like that?
    eligible:
      - {column: OnlineSecurity, is: "No"}
    changes:
      - {column: OnlineSecurity, to: "Yes"}
    price: 25
    acceptance: 0.45

  - id: A_PRICE_DISCOUNT
    family: price
    label: 8% off the monthly bill for 12 months
    words: [discount, disc, price cut/break/drop/reduction, money off, 8 off, reduced/lower rate]
    description: Take 8% off the customer's monthly charges for 12 months.
    suits: Customers with high monthly charges, who may find the service too expensive.
    benefit: Eases the bill and narrows the gap to cheaper competitors.
    script: >-
      I can take 8% off your monthly bill for the next 12 months, which brings it from
      {MonthlyCharges} down to {new MonthlyCharges}. Shall I apply that?
    eligible:
      - {column: MonthlyCharges, at_least: 80}
    changes:
      - {column: MonthlyCharges, times: 0.92}
    # In this data the price follows from the services, so a model cannot see what a discount does.
    assumed_effect: 0.15
    price: {column: MonthlyCharges, periods: 12, share: 0.08, recurring: true}
    acceptance: 0.85

  - id: A_CONTRACT_24M
    family: contract
    label: a two-year contract
    words: [long/longer contract/term/one]
    description: Move the customer to a 24-month contract.
    suits: Month-to-month or one-year customers with medium or high charges who plan to stay.
    benefit: Secures the longest commitment on offer.
    script: >-
      I can move you to a two-year contract, with the same services you have today. Would that
      suit you?
    eligible:
      - {column: Contract, is_not: Two year}
    changes:
      - {column: Contract, to: Two year}
    price: 120
    acceptance: 0.10

# The first rule that holds gives the reason. A reason is a pattern, not a proven cause.
reasons:
  - id: PRICE_SENSITIVE
    label: price sensitivity
    concern: the size of the bill
    answered_by: price
    when:
      - {column: MonthlyCharges, at_least: 80}
      - {column: Contract, is: Month-to-month}
  - id: CONTRACT_RISK
    label: little commitment so far
    concern: the lack of commitment
    answered_by: contract
    when:
      - {column: Contract, is: Month-to-month}
      - {column: tenure, at_most: 6}
  - id: PAYMENT_FRICTION
    label: payment friction
    concern: the way they pay
    answered_by: payment
    when:
      - {column: PaymentMethod, is: Electronic check}
  - id: SUPPORT_DEFICIT
    label: a gap in support
    concern: the gap in support
    answered_by: [support, security]
    when:
      - {column: InternetService, is_not: "No"}
      - {column: TechSupport, is: "No"}
      - {column: OnlineSecurity, is: "No"}
  - id: LOW_ENGAGEMENT
    label: low engagement
    concern: how new they are
    when:
      - {column: tenure, at_most: 3}
  - id: OTHER
    label: no clear pattern
    mention: [tenure, Contract]

# How people put these facts. The fact check reads free text with them.
# A slash separates choices for one word, and ... stands for up to three other words.
phrases:
  - column: tenure
    at_most: 12
    words: [brand new, newcomer, new/recent ... customer/subscriber, just/recently joined/started/arrived]
  - column: tenure
    at_least: 18
    words: [long standing/time/tenured, longstanding, longtime, long tenure, veteran, many/several years]
  - column: PhoneService
    is: "Yes"
    words: [phone/voice only, home phone, landline, phone/voice/telephone line/plan/service/customer/account/bill, and/plus phone]
  - column: PhoneService
    is: "No"
    words: [internet/DSL/fiber/broadband only, standalone DSL/internet]
  - column: MultipleLines
    is: "Yes"
    words: [multiple/several/two/second/multi/additional/extra line, multiple/several/two/second/additional/extra phone/voice line, more than one line, more than one phone line, multiline]
  - column: MultipleLines
    is: "No"
    words: [single ... line, one line, one phone line]
  - column: InternetService
    is: Fiber optic
    words: [fiber/fibre, fiber/fibre optic]
  - column: InternetService
    is: "No"
    words: [phone/voice/landline only]
  - column: StreamingTV
    is: "Yes"
    words: &both-streams [both/either/neither/two ... streaming, stream anything, any streaming]
  - column: StreamingMovies
    is: "Yes"
    words: *both-streams
  - {column: StreamingTV, is_not: "Yes", words: &no-streams [no streaming at all, no streaming of any, no streaming service]}
  - {column: StreamingMovies, is_not: "Yes", words: *no-streams}
  - {column: OnlineSecurity, is_not: "Yes", words: &bare [no add on, not ... any add on, no extra at all, not ... any extra at all]}
  - {column: OnlineBackup, is_not: "Yes", words: *bare}
  - {column: DeviceProtection, is_not: "Yes", words: *bare}
  - {column: TechSupport, is_not: "Yes", words: *bare}
  - {column: StreamingTV, is_not: "Yes", words: *bare}
  - {column: StreamingMovies, is_not: "Yes", words: *bare}
  - column: Contract
    is: Month-to-month
    words:
      - renew monthly
      - month by month
      - one/a month at a time
      - rolling/rolls
      - open ended
      - monthly ... contract/term/arrangement/agreement
      - on ... monthly plan
      - plan/contract ... is/remains ... monthly
      - out/off of contract
      - uncommitted
      - free to leave/go/walk/cancel/switch
      - leave/cancel/walk/go/quit ... any time/month/moment/point/billing
      - leave/cancel/walk/go/quit ... whenever/anytime
      - nothing ... binds/ties/commits/holds
  - column: Contract
    is: [One year, Two year]
    words: [fixed term, term contract/agreement/commitment, long term contract/agreement/commitment/plan, under contract, locked/tied in/into]
  - column: Contract
    is: One year
    words: [renew annually/yearly, renew every/each year, one/a year at a time, year to/by year]
  - column: Contract
    is: Two year
    words: [longest contract/term/agreement/commitment]
  - column: PaperlessBilling
    is: "No"
    words: [paper/printed/mailed bill/statement/invoice, bill/statement/invoice ... on paper, bill/statement/invoice arrive/come by/in ... mail/post]
  - column: PaymentMethod
    is: Electronic check
    words: [e/electronic/online/digital check/cheque, echeck]
  - column: PaymentMethod
    is: Mailed check
    words:
      - mail/post/postal ... check/cheque/payment
      - paper/physical/handwritten check/cheque
      - write ... check/cheque
      - check/cheque/payment/pays/paid ... by/in/through ... mail/post/mailbox/envelope
  - column: PaymentMethod
    is: [Electronic check, Mailed check]
    words: [by check/cheque, manual/manually, by hand]
  - column: PaymentMethod
    is: Credit card (automatic)
    words: [card, credit card]
  - column: PaymentMethod
    is: Bank transfer (automatic)
    words: [bank, bank transfer, direct debit, checking account, ACH]
  - column: PaymentMethod
    is: [Bank transfer (automatic), Credit card (automatic)]
    words: [autopay, auto pay/payment/billing/debit, automatic/automatically/automated]
  - column: PaymentMethod  # ways to pay that nobody here has
    is_not: [Electronic check, Mailed check, Bank transfer (automatic), Credit card (automatic)]
    words: [in/by/with/pays cash, PayPal, money order]

# What callers say. An offer is claimed to answer a concern only where it is listed here.
# The examples are model-written. The more ways of putting it that they cover, the better.
concerns:
  - id: PRICE
    label: the price
    answered_by: price
    guidance: >-
      Go through the bill with them first. An add-on will not lower it.
    examples: [
      the bill is too high, it is too expensive for what they get,
      the price keeps going up every year, the promo ended and the monthly rate jumped,
      not worth the money, wants to pay less each month, feels ripped off by the cost,
      new customers get a better rate than loyal ones do,
      paying over 100 dollars a month is ridiculous, another rate hike they have had enough,
      looking to trim the monthly spend, too pricey needs a cheaper plan,
      the equipment rental and extras make it cost a fortune, costs an arm and a leg,
      the monthly charge is far too dear, it costs an arm and a leg,
      bill doubled once the introductory discount ran out,
      unhappy about the annual inflation linked increase, calls our tariff daylight robbery,
      ninety bucks for internet is ridiculous, poor value for money in her view,
      rates keep creeping up every year, i am paying through the nose,
      third hike in eighteen months was the last straw, finds the package overpriced,
      equipment rental adds too much to the total, got sticker shock from the renewal quote,
      feels ripped off by what we ask for broadband,
      loyal customers get stung with the highest prices, even the basic tier is a bit steep,
      expenditure is disproportionate to the benefit received,
      you people must think i am made of cash, describes the roaming rates as extortionate,
      tired of being nickel and dimed with surcharges,
      sixty quid for a landline is taking the mickey,
      was hoping for a markdown and none is available, it is burning a hole in my pocket,
      not worth what he shells out, objects to the April uplift of eight percent,
      premium channels have become outrageously expensive, accuses us of gouging subscribers,
      can afford it but refuses to spend that much,
      the family bundle sets them back a small fortune,
      promo expired and the regular amount is excessive,
      needs something cheaper than our lowest plan, forking over two hundred a month is insane,
      thinks the cost per gigabyte is exorbitant, says we are greedy for raising it again,
      adding a second line is too pricey, my subscription has gone through the roof,
      being fleeced for a few calls and texts, works fine but the price tag is hard to justify,
      taxes and regulatory extras push it beyond reasonable, balked at the new pricing structure,
      grandfathered rate withdrawn and the replacement is sky high,
      the yearly outlay is eye watering, champagne prices for an ordinary connection,
      asked us to knock ten dollars off too costly otherwise,
      international minutes are astronomically priced
    ]

  - id: COMPETITOR
    label: a competitor's offer
    answered_by: price
    guidance: >-
      Ask what the other offer includes, and what it costs once its promotion ends. Do not promise
      to match it.
    examples: [
      found a better deal with another provider, switching to a competitor,
      another company offered faster internet for less, a rival is giving a free phone to switch,
      got a flyer from the cable company with a cheaper bundle,
      wants us to match a quote from someone else, going over to Verizon,
      Comcast will do it for half, moving their number to T-Mobile,
      a new fibre company has come to their street,
      a door-to-door rep signed them up with another carrier,
      shopping around and the other guys are cheaper,
      the neighbours are all on Starlink and love it, porting out to a different network,
      Verizon is giving her a free iPhone to switch, has already signed up with Sky,
      a rival quoted half for the same speed,
      Google Fiber just arrived on the street and looks tempting,
      found a better deal on a comparison site,
      Virgin Media includes the football channels he likes,
      door to door rep from another firm won her over, porting the number to Vodafone,
      the other guys throw in Netflix, bought a Starlink dish to replace us,
      Comcast will buy out the remaining term, jumping ship to a different carrier,
      neighbour recommended her own supplier and he was persuaded,
      saw a Mint Mobile commercial and liked it, BT has a welcome voucher for newcomers,
      shopped around and you were beaten, joining his girlfriend on her Cricket family plan,
      the cable company offers unlimited data, prefers the perks and cinema tickets at Vodafone,
      Hyperoptic is installing symmetrical gigabit for them on Friday,
      asked us to match a flyer from Spectrum, supermarket network gives double loyalty points,
      taking my business to your competition,
      energy provider now bundles broadband going with them,
      lured away by a generous trade in elsewhere, Plusnet undercut us,
      trialled an alternative operator and loved it,
      local cooperative launched its own fibre and recruited him,
      going back to her previous provider after a comeback offer,
      Frontier dangled a prepaid gift card, someone else does mesh wifi as standard,
      tender was awarded to a competing vendor, Three includes European roaming which swayed him,
      Cox has a veterans discount she qualifies for,
      Black Friday promotion at Boost was irresistible, the lot down the road do more for less,
      new sim from Lebara came this morning, Optimum tops the reviews so he picked them,
      a Costco kiosk sold me on another network, Xfinity made a sweeter pitch,
      requested a switching code to transfer to Tesco Mobile, poached by a challenger brand,
      the handset she likes is exclusive to a competitor,
      TalkTalk promised six months on the house, grass looks greener over at Rogers
    ]

  - id: SERVICE
    label: the service
    answered_by: support
    guidance: >-
      Apologise, and have the fault put right before you offer anything.
    examples: [
      the internet keeps dropping, constant outages, speeds are far slower than advertised,
      the wifi does not reach the bedrooms, the technician never showed up,
      waits on hold for hours and nobody fixes anything,
      video calls freeze and streams keep buffering, no dial tone and static on the line,
      has to reboot the router every day, the last agent was rude and no help,
      called five times about the same fault, the connection is unreliable and they work from home,
      terrible lag when gaming, it has been down for three days, awful customer service,
      connection drops every evening, download speeds are a fraction of those advertised,
      engineer failed to turn up twice, left on hold for two hours,
      no signal anywhere inside the house, films buffer constantly,
      your agent was rude and hung up on me, outage lasted nine days,
      crackling on the landline was never fixed, router has to be rebooted all the time,
      passed from pillar to post by the help desk, lag makes online gaming impossible,
      texts arrive late or not at all, it goes down whenever it rains,
      nobody rang back about the fault ticket, slow as molasses, installer botched the wiring,
      wifi does not reach the upstairs bedrooms, video meetings freeze mid sentence,
      cannot get past the chatbot to a human, television picture keeps pixelating,
      coverage is patchy along his commute, replacement modem arrived broken too,
      tech support just reads from a script, still waiting for activation after five weeks,
      the broadband is on the blink again, persistent packet loss and high latency,
      incoming calls go straight to voicemail, complaints are ignored by customer care,
      pages take forever to load, there is no dial tone, sick of dead zones around town,
      repair crew left the cable severed, throttled to a crawl at peak times,
      shop staff were clueless and unhelpful, set top box crashes and wipes recordings,
      uptime falls short of the agreed standard, i have to stand in the garden for one bar,
      the network is flaky and unreliable, uploads stall halfway through,
      callers hear an echo and garbled audio, firmware update bricked the gateway,
      had to explain the problem to six advisers,
      reception has been rubbish since the mast upgrade,
      endless troubleshooting and nothing ever works
    ]

  - id: MOVING
    label: moving home
    rules_out: [contract, support, security]
    guidance: >-
      Check whether we serve the new address. If we do not, help them to close the account.
    examples: [
      moving house next month, moving abroad, relocating to another state for a job,
      sold the house, the new address is outside our coverage area,
      the lease is up and they are leaving the apartment, emigrating for good,
      being posted overseas with the army, going to live with their daughter in another city,
      leaving town, going away to university in the autumn, moving into a care home,
      being transferred across the country, heading back to their home country,
      moving house at the end of the month, emigrating to Australia,
      new address is outside our footprint, sold the flat and completes on Friday,
      lease is up and she is leaving town, relocating out of state, army has posted him to Germany,
      upping sticks for the countryside, downsizing to a bungalow by the coast,
      the removal van comes on Tuesday, heading back to her home country for good,
      landlord is selling so they must find somewhere else, bought a ranch two counties over,
      graduated and vacating the student digs, shifting the office to premises in another city,
      we are packing up for Florida, going to live with her fiance in Leeds,
      closing on a condo across the country, building is being demolished and tenants rehoused,
      transferred to the Denver branch and taking the family, visa ends so he is departing the UK,
      handing back the apartment keys next week, change of residence to an unserved area,
      settling overseas permanently, pulling up stakes and heading west,
      swapping the city for a Scottish island, will no longer reside at the property,
      council exchange approved for a different borough, starting a new life in Portugal,
      housemates are all going to separate places, taking up residence on a narrowboat,
      got permanent change of station orders, going north to be nearer the grandchildren,
      exchanged on a cottage in Devon, our stuff is boxed and the movers are booked,
      leaving the neighborhood for a better school district,
      off to university three hundred miles away, tenancy finishes and the next place is in Wales,
      becoming an expat in Dubai, the home we built upstate is finally ready,
      retiring to a villa in Spain, gave notice on his rental bound for Chicago,
      we will be living abroad from June, clearing out of the dorm this weekend,
      decamping to the suburbs
    ]

  - id: NOT_USING
    label: not using it
    rules_out: [contract, support, security]
    guidance: >-
      Ask what they still use. A smaller plan may keep them, and more services will not.
    examples: [
      does not use it any more, hardly ever uses the service, no longer needs a landline,
      just uses mobile data for everything now, the kids have left home and nobody watches the TV,
      is never at home to use it, work now provides the internet, has not turned it on in months,
      has no need for it, it is a second line that just sits there,
      closed the business that it was for, only streams these days so the TV box gathers dust,
      internet is included in the rent now, it is a holiday home that stands empty,
      hardly ever picks up the landline, the router is just gathering dust,
      kids have flown the nest and nobody goes online,
      employer supplies a phone so this one is redundant,
      has not switched on the television in months, spare sim sits in a drawer,
      no longer needs the fax line, i am never home to use it,
      gave away the tablet the data plan was for, only had it for a project that has finished,
      surplus to requirements, back in the office so home broadband is pointless,
      doing a digital detox and ditching screens, forgot the subscription even existed,
      usage has been zero since spring, does not own a computer any more,
      second number serves no purpose, gave up gaming and has no call for it,
      the library covers what little browsing she does, holiday cabin connection stands idle,
      got it for an online course that is now over, son outgrew the smartwatch,
      we ended up with two lines and only need one, lost interest in watching the channels,
      barely touches his allowance, the hotspot never came out of its box,
      alarm system no longer requires a phone socket, i can manage perfectly well without internet,
      nobody rings that number these days, wound up the side business it was meant for,
      account has lain dormant for a year, prefers books and the radio nowadays,
      the extra extension is superfluous, homeschooling ended so the connection is unnecessary,
      dongle was only for a road trip, granny never took to the mobile we gave her,
      it has outlived its usefulness, cannot remember when i last logged on,
      guest annexe is empty so its wifi goes unused,
      stopped streaming and spends evenings outdoors, the desk phones are obsolete for our team,
      has no use for a backup link, unplugged it ages ago and never missed it,
      temporary need during lockdown has passed, watches so little that there is no point
    ]

  - id: PAYMENT
    label: billing and payment
    answered_by: payment
    guidance: >-
      Put any billing error right first.
    examples: [
      was charged twice, the bill is wrong again, keeps getting late fees, forgets to pay on time,
      the payment did not go through, the website will not take their card,
      hates mailing a check every month, a promised refund never arrived,
      there are charges on the invoice that they never agreed to,
      the bill comes after its due date, paid but the account still shows as overdue,
      paying is a hassle, cannot make sense of the statement,
      money was taken from the wrong account, the direct debit bounced and they were cut off,
      was charged twice for the same month, direct debit keeps bouncing because of our system,
      late fee added although she paid on time, website rejects his credit card,
      invoice shows calls that were never made, autopay took the wrong amount,
      promised refund has not appeared, we stopped accepting cheques and that is how she pays,
      billed for a modem already returned, remittance was posted to a different account,
      statements arrive after the due date, cannot pay cash at the counter any longer,
      sent to collections over a clerical mistake, agreed credit was never applied,
      checkout page times out when settling the balance, money was withdrawn a week early,
      you lost my check in the mail room, disputes a penalty for a returned transaction,
      the proration was miscalculated, not allowed to shift the billing day,
      PayPal is not supported and he uses nothing else, cut off for arrears she did not owe,
      still being invoiced for an add on removed in March, the figures on my bill never add up,
      sales tax applied despite an exemption certificate,
      standing order was not recognised by accounts, top up voucher did not register,
      keeps getting overdue reminders after settling in full,
      duplicate withdrawal caused a bank overdraft charge,
      foreign debit cards are declined by the portal, automated pay line will not take her digits,
      overcharged through a typo in the ledger, deposit was never credited back,
      saved bank details vanish every cycle, no receipts issued so he cannot reconcile payments,
      back billed for six months we forgot to invoice, wire transfer went unallocated,
      being billed on the wrong tariff code, interest levied because our processing was delayed,
      money orders are refused at the store, paperless bills never reach him so he gets fined,
      a billing glitch marked my credit file, mandate was deleted in error,
      purchase order number is always missing from invoices, Apple Pay fails at the final step
    ]

  - id: HARDSHIP
    label: hardship
    answered_by: price
    rules_out: [contract, support, security]
    guidance: >-
      Be kind, and add no cost or commitment. Tell them of any hardship scheme.
    examples: [
      lost their job, was laid off and has no income, cannot afford it any more,
      medical bills are piling up, their hours were cut and money is very tight,
      is behind on the rent, has to choose between food and bills,
      is on a small pension and struggling, going through a divorce and is broke,
      is seriously ill and cannot work, is in debt and filing for bankruptcy,
      their benefits were stopped, their partner is out of work,
      the house flooded and they lost everything, lost his job and cannot keep up,
      made redundant and has nothing coming in, medical debts have wiped out their savings,
      filing for bankruptcy, hours were slashed and money is desperately tight,
      divorce left her penniless, it is this or feeding my children, benefits have been stopped,
      off sick without wages since the accident, facing foreclosure and cannot cover essentials,
      the shop went under and we are broke, cannot make ends meet on unpaid maternity leave,
      relying on food banks at present, laid off when the plant shut,
      flood destroyed everything and there was no insurance, gave up earning to nurse his mother,
      breadwinner has been sent to prison, debt adviser told her to drop all outgoings,
      skint since the work dried up, chemotherapy is draining every cent,
      furloughed with no paycheck in sight, behind on rent and threatened with eviction,
      disability claim denied so he has no income, has fallen on hard times,
      child support stopped coming and she is struggling,
      choosing between heating and eating this winter, crop failed and the farm is insolvent,
      on strike for weeks with an empty wallet, wages are being garnished nothing left over,
      fled an abusive partner without any funds,
      student grant was withdrawn cannot afford anything,
      pension fund collapsed leaving them destitute,
      we are drowning financially after the house fire, unemployment checks have run out,
      homeless and sleeping in his car, bailiffs are at the door,
      emergency surgery put us deep in the red,
      cannot keep my head above water since the separation,
      husband had a stroke and their earnings vanished, on the dole and counting pennies,
      gambling addiction ruined the household finances,
      took in three grandchildren and is stretched to breaking,
      employer folded owing him months of salary, hurricane took away our livelihood,
      down to my last dollar after being fired
    ]

  - id: BEREAVEMENT
    label: a bereavement
    stop_selling: true
    guidance: >-
      Offer your sympathy, and help to close or transfer the account. Make no offer.
    examples: [
      the account holder has died, her husband passed away,
      calling to close their late mother's account, the customer is deceased,
      is the executor settling the estate, dad died last week and it was his line,
      lost his wife and it was in her name, can send the death certificate,
      a widow sorting things out after the funeral, grandma is no longer with us,
      there has been a death in the family, account holder has died,
      her husband passed away last week, ringing on behalf of his late mother,
      executor is winding up the estate, we lost dad in January,
      has a death certificate to send in, the subscriber is deceased,
      recently widowed and the line was his, sorting out affairs after the funeral,
      solicitor is handling probate for the customer, my wife lost her battle with cancer,
      son was killed in a crash and this was his phone, next of kin reporting a passing,
      uncle slipped away peacefully at the hospice, we buried my sister on Monday,
      daughter is grieving and closing the accounts her father left, he had a fatal heart attack,
      mum has gone to be with the Lord, notifying us of the demise of the named party,
      widower says the mobile belonged to her, aunt was laid to rest yesterday,
      brother took his own life, clearing the house of a dead relative,
      there has been a bereavement in the family,
      coroner has now released the paperwork for her partner, nan did not survive the operation,
      administrator acting for the decedent, she never woke up from the coma,
      care home advises the resident passed on overnight, found this bill after the cremation,
      in mourning for the person who held the plan, my dearly departed spouse set this up,
      grandfather succumbed to pneumonia, can provide the obituary as proof,
      named in the will to settle everything he left, tenant was found dead landlord informing us,
      our boy was killed in action, the undertaker suggested contacting the utilities,
      surviving relatives are tying up loose ends, offered condolences on the loss of her twin,
      pop breathed his last on Sunday, it was my godmother's may she rest in peace,
      heirs do not wish to keep his number, fiance drowned last summer and this was his contract
    ]

  - id: LOCK_IN
    label: being tied to a contract
    rules_out: contract
    guidance: >-
      Do not raise a contract. Say what they can have without one.
    examples: [
      does not want to be locked in, hates contracts, wants to stay month to month,
      will not commit to a long term, feels trapped by the agreement,
      wants the freedom to leave at any time, is angry about the early termination fee,
      does not want to be tied down, the contract renewed itself without asking,
      wants pay as you go with no strings, two years is too long a commitment,
      needs flexibility not a fixed term, refuses to sign for another two years,
      prefers a rolling monthly arrangement, the minimum term is too long,
      hates feeling trapped in a contract, i want the freedom to walk away whenever,
      objects to automatic renewal, will only consider pay as you go,
      exit clauses make her feel handcuffed, not prepared to commit, wants no strings attached,
      every upgrade restarts the clock on the agreement,
      twenty four months feels like a prison sentence, likes to keep his options open,
      uncomfortable with a binding obligation, company policy forbids multiyear agreements,
      i will not be locked in again, needs flexibility to stop and start,
      dislikes being shackled to one supplier, fixed terms put her off,
      asked for a no contract option and we have none, wary of signing on the dotted line,
      does not like being on the hook until next autumn, resents being roped into an extension,
      against early termination conditions on principle,
      device financing chains you for three years, would rather go month to month,
      no break clause is a deal breaker, feels held hostage by the small print,
      the ninety day notice requirement is too restrictive, cannot promise to stay a whole year,
      seeks an open ended arrangement, being bound for that duration is unacceptable,
      does not do long term deals, evergreen provision is unacceptable to their lawyer,
      i just want to come and go as i please, mandatory tie in is the sticking point,
      feels boxed in by the commitment period, finally out of contract and intends to remain free,
      unwilling to pledge eighteen more months, allergic to anything he cannot get out of,
      prefers prepaid because nothing holds her to it, recontracting is compulsory and he will not,
      i am not marrying a phone company, fears getting stuck with a lengthy agreement
    ]

  - id: SECURITY
    label: online safety
    answered_by: security
    guidance: >-
      If the account may have been taken over, secure it before anything else.
    examples: [
      the account was hacked, got a virus on the computer,
      keeps getting scam calls and phishing emails, is worried about privacy,
      their data was leaked in a breach, someone stole their identity,
      a stranger got onto their wifi, does not feel safe online, somebody changed their password,
      was hit by ransomware and malware, thinks that we sell their personal information,
      fraudsters took over their number, is afraid of what the children see online,
      her account was hacked, details were leaked in the data breach, bombarded with scam calls,
      a sim swap let thieves into his bank, computer caught a virus through the connection,
      does not trust us with personal information, phishing emails keep landing in the inbox,
      someone opened lines using my stolen identity,
      objects to browsing history being sold to advertisers, ransomware encrypted the office files,
      strangers broke into the wifi, believes the phone is being tapped,
      password was changed by an intruder, fraudster posing as our technician conned her,
      found his login on the dark web, router has an unpatched vulnerability,
      worried about location tracking, we disclosed her address to a stalker,
      malware keeps infecting their devices, no two factor authentication makes him feel unsafe,
      my number is being spoofed by crooks, spyware turned up on the handset,
      voicemail was accessed without permission, fake texts tricked him into giving a passcode,
      you are snooping on what i do online, baby monitor was hijacked over the network,
      records shared with third parties without consent, alarmed by the cyberattack in the news,
      her unlisted number was published, webmail compromised and sending spam to friends,
      agent let an impostor through the identity checks, suspicious sign ins from other countries,
      says messages are not properly encrypted, handset was cloned,
      robocallers somehow know my private details,
      concerned about government surveillance of traffic, a trojan stole her credentials,
      confidential documents were exposed to another customer, modem was recruited into a botnet,
      being blackmailed after criminals got his photos, privacy policy gives her the creeps,
      firewall failed to stop an intrusion, elderly father was swindled by telephone con artists,
      suspects an insider is harvesting card numbers,
      keylogger discovered after installing our download
    ]
