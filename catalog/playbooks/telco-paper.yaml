# The CARRE paper (Kim, Park and Cho, 2026) to the letter, for reproducing its results.
#
# Do not run it on real customers: it models gender and age, assumes that everyone accepts, and
# has learned that a discount raises the risk. The `telco` playbook mends all three.
name: telco-paper
description: The CARRE paper's model, shortlist and policy.
id: customerID
target: {column: Churn, left: "Yes", stayed: "No"}
risk_model: logistic

policy:
  score: risk_drop
  cost_penalty: 0.25
  threshold: 0.5

retrieval:
  candidates: 5
  flat: true
  query: >-
    Customer with contract {Contract}, payment method {PaymentMethod},
    internet service {InternetService} and monthly charges of {MonthlyCharges}.

columns:
  - {name: gender, type: category, levels: [Female, Male]}
  - {name: SeniorCitizen, label: senior citizen, type: number, minimum: 0, maximum: 1, whole: true}
  - {name: Partner, label: partner, type: category, levels: ["No", "Yes"]}
  - {name: Dependents, label: dependents, type: category, levels: ["No", "Yes"]}
  - name: tenure
    type: number
    unit: month
    minimum: 0
    maximum: 1200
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
    says: {"No": has no online security, "Yes": has online security}
    lever: {weight: 1, along: ["No", "Yes"], says: add online security}
  - name: OnlineBackup
    label: online backup
    words: [backup, back up]
    type: category
    levels: *add-on
    lever: {weight: 1, along: ["No", "Yes"], says: add online backup}
  - name: DeviceProtection
    label: device protection
    words: [device/equipment cover/coverage/insurance/protection, device/equipment ... covered/protected/insured, cover/coverage/protection/insurance for/on ... device/equipment, protection plan]
    type: category
    levels: *add-on
    lever: {weight: 1, along: ["No", "Yes"], says: add device protection}
  - name: TechSupport
    label: tech support
    words: [tech/technical support/help/assistance, help desk, support add on/plan/package]
    type: category
    levels: *add-on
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
    words: [autopay, auto pay/payment/billing, automatic payment/billing/card]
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
    cost: 1.0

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
    cost: 2.0

  - id: A_TECH_SUPPORT
    family: support
    label: the tech support add-on
    words: [tech/technical support, techsupport, support, tech]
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
    cost: 2.0

  - id: A_ONLINE_SECURITY
    family: security
    label: the online security add-on
    words: [security, online security/sec, antivirus]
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
    cost: 2.0

  - id: A_PRICE_DISCOUNT
    family: price
    label: 8% off the monthly bill
    words: [discount, disc, price cut/break/drop]
    description: Take 8% off the customer's monthly charges.
    suits: Customers with high monthly charges, who may find the service too expensive.
    benefit: Eases the bill and narrows the gap to cheaper competitors.
    script: >-
      I can take 8% off your monthly bill, which brings it from
      {MonthlyCharges} down to {new MonthlyCharges}. Shall I apply that?
    eligible:
      - {column: MonthlyCharges, at_least: 80}
    changes:
      - {column: MonthlyCharges, times: 0.92}
    cost: 3.0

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
    cost: 3.5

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
