# What managers can do to keep employees, on a table shaped like IBM's HR Employee Attrition.
#
# An employee's value, the prices, the acceptance rates and the assumed effect are illustrative
# starting values. Replace them with your own, then remove `illustrative` below.
name: attrition
description: Actions that a manager can take to keep an employee, ranked by expected net value.
noun: employee
# IBM's table has no dates, so the time that a risk covers is unknown. If you know it for yours:
# period: 12 months
remember_days: 180
id: EmployeeNumber
target: {column: Attrition, left: "Yes", stayed: "No"}
risk_model: additive

policy:
  score: net_value
  customer_value: {column: MonthlyIncome, periods: 6}  # what a replacement costs: six months' pay
  contact_cost: 50
  currency: $
  illustrative: true

calls:
  leaving_risk: 0.6  # assumed for someone who asks to leave, whatever the model says
  days_after_declined: 14
  days_after_no_answer: 1

retrieval:
  candidates: all
  query: >-
    Employee in the role {JobRole}, with overtime {OverTime}, business travel {BusinessTravel}
    and job satisfaction of {JobSatisfaction}.

# Left out: three columns that never vary, and the daily, hourly and monthly "rates", whose
# meaning the data's authors do not give.
columns:
  - {name: Age, label: age, words: [old, older, young, younger], type: number, protected: true}
  - {name: Gender, label: gender, type: category, levels: [Female, Male], protected: true}
  - {name: MaritalStatus, label: marital status, words: [spouse, wife, husband], type: category, levels: [Single, Married, Divorced], protected: true}
  - name: OverTime
    label: overtime
    words: [extra/long hour, extra/late shift, OT]
    type: category
    levels: ["No", "Yes"]
    riskiest_first: ["Yes", "No"]
    says: {"Yes": works overtime, "No": works no overtime}
    lever: {weight: 2, along: ["Yes", "No"], says: end overtime}
  - name: BusinessTravel
    label: business travel
    words: [travel, travelling, trip, flight, flying]
    type: category
    levels: [Non-Travel, Travel_Rarely, Travel_Frequently]
    riskiest_first: &less-travel [Travel_Frequently, Travel_Rarely, Non-Travel]
    lacking: Non-Travel
    says: {Non-Travel: does not travel, Travel_Rarely: travels rarely, Travel_Frequently: travels frequently}
    lever: {weight: 2, along: *less-travel, says: "cut business travel to {value}"}
  - name: MonthlyIncome
    label: monthly pay
    words: [pay, salary, income, wage, earn]
    type: number
    unit: $
    minimum: 0
    direction: lowers
    says: earns {value} a month
    lever: {weight: 3, step: 3%, up_to: 30%, says: "propose a pay rise from {now} to {value} a month"}
  - name: StockOptionLevel
    label: stock option level
    words: [stock, stock option, equity]
    type: number
    whole: true
    minimum: 0
    maximum: 3
    direction: lowers
    says: has a stock option level of {value}
    lever: {weight: 3, step: 1, says: "propose stock option level {value}"}
  - name: JobSatisfaction
    label: job satisfaction
    type: number
    whole: true
    minimum: 1
    maximum: 4
    direction: lowers
    says: rates their job satisfaction at {value} out of 4
    lever: {weight: 2, step: 1, says: "aim to lift job satisfaction from {now} to {value}"}
  - name: WorkLifeBalance
    label: work-life balance
    type: number
    whole: true
    minimum: 1
    maximum: 4
    direction: lowers
    says: rates their work-life balance at {value} out of 4
    lever: {weight: 1, step: 1, says: "aim to lift work-life balance from {now} to {value}"}
  - name: EnvironmentSatisfaction
    label: workplace satisfaction
    words: [environment satisfaction, work environment]
    type: number
    whole: true
    minimum: 1
    maximum: 4
    direction: lowers
    says: rates their workplace satisfaction at {value} out of 4
    lever: {weight: 1, step: 1, says: "aim to lift workplace satisfaction from {now} to {value}"}
  - name: JobInvolvement
    label: job involvement
    words: [involvement, engagement]
    type: number
    whole: true
    minimum: 1
    maximum: 4
    direction: lowers
    says: rates their job involvement at {value} out of 4
    lever: {weight: 1, step: 1, says: "aim to lift job involvement from {now} to {value}"}
  - name: TrainingTimesLastYear
    label: training
    words: [training course/session]
    type: number
    unit: course
    whole: true
    minimum: 0
    direction: lowers
    says: had {value} of training last year
    lever: {weight: 1, step: 1, until: 6, says: "raise training to {value} a year"}
  - name: RelationshipSatisfaction
    label: relationship satisfaction
    type: number
    whole: true
    minimum: 1
    maximum: 4
    direction: lowers
  - {name: Department, label: department, type: category, levels: [Human Resources, Research & Development, Sales]}
  - name: JobRole
    label: role
    type: category
    levels: [Healthcare Representative, Human Resources, Laboratory Technician, Manager, Manufacturing Director, Research Director, Research Scientist, Sales Executive, Sales Representative]
  - {name: JobLevel, label: job level, type: number, whole: true, minimum: 1, maximum: 5}
  - {name: Education, label: education level, type: number, whole: true, minimum: 1, maximum: 5}
  - {name: EducationField, label: field of study, type: category, levels: [Human Resources, Life Sciences, Marketing, Medical, Other, Technical Degree]}
  - {name: DistanceFromHome, label: distance from home, words: [commute], type: number, minimum: 0, direction: raises}
  - {name: PerformanceRating, label: performance rating, type: number, whole: true, minimum: 1, maximum: 4}
  - {name: PercentSalaryHike, label: last pay rise, type: number, unit: "%", minimum: 0, direction: lowers}
  - {name: NumCompaniesWorked, label: earlier employers, type: number, whole: true, minimum: 0}
  - {name: TotalWorkingYears, label: experience, type: number, unit: year, minimum: 0, maximum: 80}
  - name: YearsAtCompany
    label: time with us
    words: [tenure, service]
    type: number
    unit: year
    minimum: 0
    maximum: 80
    says: has been with us for {value}
    zero: less than a year
  - {name: YearsInCurrentRole, label: time in the role, type: number, unit: year, minimum: 0, maximum: 80}
  - name: YearsSinceLastPromotion
    label: time since promotion
    words: [promoted, promotion]
    type: number
    unit: year
    minimum: 0
    maximum: 80
    says: was last promoted {value} ago
    zero: less than a year
  - {name: YearsWithCurrManager, label: time with their manager, type: number, unit: year, minimum: 0, maximum: 80}

actions:
  - id: A_END_OVERTIME
    family: workload
    label: an end to overtime
    words:
      - end/stop/stopping/drop/dropping/cut/cutting/remove/no/zero/less overtime/OT
      - no more overtime/OT
      - end to/of overtime/OT
      - overtime/OT offer/plan/cut/stop/removal/ban/freeze
    description: Share out the employee's work so that it fits into normal hours.
    suits: Employees who work overtime, and may be tired, stressed or short of time at home.
    benefit: Gives them their evenings back before they burn out.
    script: >-
      I'd like to share out your work so that it fits into normal hours, with no more overtime.
      Would that help?
    eligible: {column: OverTime, is: "Yes"}
    changes: {column: OverTime, to: "No"}
    price: {column: MonthlyIncome, periods: 12, share: 0.05, recurring: true}  # cover for the hours
    acceptance: 0.8

  - id: A_CUT_TRAVEL
    family: travel
    label: less business travel
    words:
      - cut/cutting/less/reduce/lighter travel/travelling/flying
      - fewer ... trip/flight/visit
      - travel cut/cutback/reduction/less
      - on/off the road
    description: Move the employee from frequent to rare business travel.
    suits: Employees who travel often, and may be worn out by being away from home.
    benefit: Keeps them at home more, with remote meetings in place of trips.
    script: >-
      We could cut your travel back to the occasional trip, and hold the other meetings remotely.
      Would you like that?
    eligible: {column: BusinessTravel, is: Travel_Frequently}
    changes: {column: BusinessTravel, to: Travel_Rarely}
    price: 1000
    acceptance: 0.7

  - id: A_TRAINING
    family: growth
    label: extra training
    words: [training, course, classes, workshop, upskilling, certification, professional development, learning budget]
    description: Book two more training courses for the employee this year.
    suits: Employees with little recent training, who may feel bored, stuck or unable to grow.
    benefit: Builds their skills and shows that we invest in them.
    script: >-
      There is room for two more training courses for you this year. Is there something that
      you'd like to learn?
    eligible: {column: TrainingTimesLastYear, at_most: 2}
    changes: {column: TrainingTimesLastYear, plus: 2}
    price: 600
    acceptance: 0.8

  # A manager cannot promise pay, so this is a proposal for HR and has no script.
  - id: A_PAY_REVIEW
    family: pay
    label: a proposal to HR for a 5% pay rise
    words: [pay/salary/wage/comp/compensation/merit review/rise/raise/increase/bump/adjustment/proposal, raise, payrise, more money]
    description: Ask HR to review the employee's pay, with a proposed rise of 5%.
    suits: Employees on lower pay, who may feel underpaid or have a better offer elsewhere.
    benefit: Narrows the gap to what other employers pay.
    eligible: {column: MonthlyIncome, below: 6000}
    changes: {column: MonthlyIncome, times: 1.05}
    price: {column: MonthlyIncome, periods: 12, share: 0.05, recurring: true}
    acceptance: 0.95

  - id: A_STAY_CONVERSATION
    family: conversation
    label: a stay conversation
    words:
      - stay chat/talk/interview/meeting/convo/conv/discussion
      - one on/to one
      - 1 on/to 1
      - "1:1"
      - 1-1
      - 1-2-1
      - conversation
      - sit down
      - catch up
      - check in
      - chat
    description: Hold a private conversation about what would make the job better, and act on it.
    suits: Employees who are new, unhappy, disengaged or unsure of their future here.
    benefit: Brings problems to light while there is time to solve them.
    script: >-
      I'd like to set aside some time to hear how the job is going for you, and what would make it
      better. When would suit you?
    # No column records such conversations, so the data cannot say what one does.
    assumed_effect: 0.05
    price: 150
    acceptance: 0.9

# The first rule that holds gives the reason. A reason is a pattern, not a proven cause.
reasons:
  - id: OVERWORK
    label: overwork
    concern: their hours
    answered_by: workload
    when: {column: OverTime, is: "Yes"}
  - id: TRAVEL_STRAIN
    label: travel strain
    concern: the travel
    answered_by: travel
    when: {column: BusinessTravel, is: Travel_Frequently}
  - id: LOW_SATISFACTION
    label: low satisfaction
    concern: how they feel about the job
    answered_by: conversation
    when: {column: JobSatisfaction, at_most: 1}
  - id: LOW_PAY
    label: low pay
    concern: their pay
    answered_by: pay
    when: {column: MonthlyIncome, below: 3000}
  - id: STALLED_CAREER
    label: a stalled career
    concern: their progress
    answered_by: [growth, conversation]
    when: {column: YearsSinceLastPromotion, at_least: 6}
  - id: NEW_STARTER
    label: an unsettled start
    concern: how new they are
    answered_by: conversation
    when: {column: YearsAtCompany, at_most: 1}
  - id: OTHER
    label: no clear pattern
    mention: YearsAtCompany

# How people put these facts. The fact check and the chat read free text with them.
phrases:
  - {column: BusinessTravel, is: Travel_Frequently, words: [travel frequently/often/constantly, travel a lot, frequent travel/trip/traveller/traveler]}
  - {column: BusinessTravel, is: Travel_Rarely, words: [travel rarely/occasionally, rarely/seldom travel, rare/occasional travel/trip]}
  - {column: YearsAtCompany, at_most: 1, words: [new hire/starter/employee, just/recently joined/started]}

# What callers say. An offer is claimed to answer a concern only where it is listed here.
# The examples are model-written. The more ways of putting it that they cover, the better.
concerns:
  - id: WORKLOAD
    label: their workload
    answered_by: workload
    guidance: >-
      Agree what will be dropped or handed over, and by when.
    examples: [
      is burned out, works far too many hours, too much overtime, is doing the job of three people,
      works every evening and weekend, the team is understaffed and it all lands on them,
      has no work-life balance, is swamped by impossible deadlines,
      is always on call and never switches off, is exhausted by 60 hour weeks,
      never gets to take a day off, doing the jobs of three people,
      sixty hour weeks have become normal, team is chronically understaffed,
      drowning in tickets with no letup, deadlines are impossible to meet,
      has not had a weekend off since March, compulsory overtime every single night,
      too much on my plate, run ragged covering vacant shifts, no work life balance whatsoever,
      caseload has doubled, never gets time for a lunch break, on call around the clock,
      snowed under by the backlog, burnt out from the relentless pace,
      targets keep rising while headcount shrinks, spread too thin across projects,
      still answering emails at midnight to keep up
    ]

  - id: PAY
    label: their pay
    answered_by: pay
    guidance: >-
      Promise nothing: pay is for HR to decide.
    examples: [
      feels underpaid, has had no raise in years, the salary is below the market rate,
      new hires earn more than they do, the bonus was a disappointment, wants more money,
      their wages have not kept up with the rent, the compensation and benefits are poor,
      took on more responsibility for the same pay, cannot live on what we pay,
      salary is below market rate, no raise in three years, bonus was scrapped,
      cannot live on these wages, new hires earn more than i do, commission structure was cut,
      feels underpaid for her skills, works for peanuts,
      remuneration has not kept pace with inflation, hourly rate is barely above the legal minimum,
      stock grant was disappointing, take home shrank when the shift allowance went,
      request for more money was turned down, compensation package is not competitive,
      employer match and benefits are stingy, stuck at the bottom of the pay band,
      the annual increment was an insult, my paycheck is just too small
    ]

  - id: GROWTH
    label: their growth
    answered_by: [growth, conversation]
    guidance: >-
      Ask where they want to be in two years, and what is in the way.
    examples: [
      sees no career path here, was passed over for promotion, is bored and not learning anything,
      feels stuck in the same role, wants more of a challenge, it is a dead-end job,
      their skills are going stale, gets no training or development,
      has hit a ceiling with no way up, the work is repetitive, passed over for promotion again,
      has stopped learning anything new, it is a dead end job,
      training requests always get declined, hit a ceiling in this department,
      bored and no longer challenged, nowhere to go up the ladder, skills are going stale,
      no chance to lead a team, same title for seven years, has outgrown the role,
      lack of mentoring and professional development, prospects for advancement are slim,
      feels she is treading water professionally, never given stretch assignments,
      internal moves to broaden experience are blocked, my potential is wasted on repetitive tasks
    ]

  - id: MANAGER
    label: their manager
    answered_by: conversation
    guidance: >-
      Have someone other than that manager hold the conversation.
    examples: [
      does not get on with their manager, is being micromanaged, the boss never listens,
      their supervisor takes the credit for their work,
      gets no feedback or support from their lead, does not trust the leadership,
      the new manager plays favourites, feels unappreciated by the boss,
      keeps clashing with the team lead, their one to ones keep being cancelled,
      boss micromanages everything, does not get on with her supervisor,
      team lead takes credit for his ideas, line manager never gives feedback,
      has lost faith in the department head, my superior keeps changing her mind,
      one to ones are always cancelled by his boss, personality clash with the new director,
      foreman plays favourites, gets no backing from the person she reports to,
      the gaffer never listens, tired of being second guessed by the shift leader,
      poor direction from immediate leadership, he breathes down my neck all day,
      her chief throws the team under the bus, manager is disorganised and impossible to reach,
      cannot stand the way his lead communicates, never a word of thanks from my overseer
    ]

  - id: TRAVEL
    label: the travel
    answered_by: travel
    guidance: >-
      Ask which trips could be calls, or go to someone else.
    examples: [
      travels too much for work, is on the road every week, is tired of airports and hotels,
      misses the children because of business trips, is living out of a suitcase,
      is always away at client sites, too many flights and nights away from home,
      is worn out by jet lag, commute takes two hours each way, tired of living out of a suitcase,
      too many overnight business trips, sits in traffic every morning,
      on the road four days a week, bus route to the site was axed,
      constant flying to clients is wearing thin, sick of hotels and airports,
      sales territory involves endless driving, has to change trains three times,
      the journey to the office is too long, away on assignment so often the kids barely see her,
      racking up a thousand miles weekly between branches, red eye flights every Monday,
      getting to and from the depot is a nightmare, did not sign up for this much globetrotting,
      fed up with the daily slog along the motorway,
      monthly overseas visits are more than he bargained for
    ]

  - id: OTHER_OFFER
    label: another job offer
    answered_by: [pay, conversation]
    guidance: >-
      Ask what draws them to it. It is often not only the money.
    examples: [
      has an offer from another company, was headhunted by a recruiter,
      a competitor is offering 20% more, is interviewing elsewhere, has a new job lined up,
      a startup wants to hire them, their old boss is poaching them,
      was offered a senior title at another firm, wants us to counter an outside offer,
      accepted a position at another firm, was headhunted by a rival,
      has an offer letter from Google, a recruiter found her something she could not refuse,
      starts with a new employer on Monday, poached by one of our clients,
      former colleague brought him into a startup, landed a job elsewhere,
      signed with a competitor yesterday, her old company asked her back and she agreed,
      interviewed at a bank and got it, has another gig lined up,
      secured an appointment in the civil service, jumping ship to Deloitte,
      been snapped up by an agency, weighing two outside offers,
      approached on LinkedIn and said yes, the hospital across town has hired me
    ]

  - id: RELOCATION
    label: moving away
    rules_out: [workload, travel, growth]
    guidance: >-
      Ask whether remote work or a transfer would do.
    examples: [
      is moving to another city, their partner got a job in another state, is emigrating,
      is moving back home to be near their parents, bought a house too far away to commute,
      the family is relocating, is leaving the country, their spouse is being posted abroad,
      spouse has been transferred to Seattle, emigrating to Canada, moving back to her hometown,
      bought a house at the other end of the country, partner got a military posting abroad,
      family is upping sticks for Cornwall, going to live nearer his parents,
      leaving the state for good, returning to India permanently, joining her fiance overseas,
      we are selling up and heading south, settling on the coast this summer,
      will be residing in a different region, swapping London for rural Ireland,
      following his wife to her new city, relocating so the children can attend school in Boston,
      green card came through so he is off to America, packing up the apartment and skipping town
    ]

  - id: HEALTH
    label: their health or their family's
    stop_selling: true
    guidance: >-
      Do not ask for details or try to persuade them. Point them to HR for leave and adjustments.
    examples: [
      has a serious illness, the doctor told them to stop working,
      is struggling with depression and anxiety, needs surgery and a long recovery,
      has to care for a sick parent, has chronic back pain, is starting cancer treatment,
      their mental health is suffering, is leaving for medical reasons,
      doctor has told him to stop working, chronic back pain makes the job impossible,
      starting chemotherapy next month, needs a long recovery after surgery,
      struggling with severe depression, diagnosed with multiple sclerosis,
      heart condition has worsened, long covid has left her too weak, my eyesight is failing,
      having frequent panic attacks and needs treatment, arthritis in both hands,
      entering rehab for alcohol dependence, medically unfit following a stroke,
      migraines have become unbearable, on dialysis three times a week, knee injury never healed,
      complications in pregnancy require bed rest, has been poorly for months and must get well
    ]

  - id: MISCONDUCT
    label: misconduct at work
    stop_selling: true
    guidance: >-
      Make no offer. Write down what they say, and take it to HR today.
    examples: [
      is being harassed by a colleague, is being bullied at work,
      says that they were discriminated against, has had racist or sexist remarks made to them,
      was punished for making a complaint, was told to falsify records,
      has seen fraud being covered up, was touched inappropriately,
      feels threatened and unsafe at work, was sexually harassed by a colleague,
      racist remarks go unpunished, being bullied by coworkers,
      witnessed fraud in the accounts department, was told to falsify safety records,
      faced retaliation after whistleblowing, discriminated against because of her religion,
      a teammate threatened him with violence, executives are taking kickbacks,
      groped at the holiday party, homophobic slurs in the group chat,
      pressured to lie to regulators, saw staff stealing and it was covered up,
      receives lewd messages from a senior partner, company is illegally dumping chemicals,
      mocked for his disability, refuses to take part in bribery, was assaulted in the warehouse
    ]

  - id: RETIREMENT
    label: retirement
    stop_selling: true
    guidance: >-
      Thank them, and plan the handover. Ask whether they would like to wind down in stages.
    examples: [
      is retiring, wants to take early retirement, has reached pension age,
      is done with working after forty years, wants to spend time with the grandchildren,
      plans to draw their pension and play golf, is ready to call it a career,
      retiring after forty years, ready to hang up his boots,
      turning sixty five and calling it a day, plans to enjoy her golden years,
      finished with working life time for golf and gardening, will start drawing social security,
      taking the early retirement scheme, nest egg is big enough to stop for good,
      time to put my feet up after a long career, becoming a pensioner in the spring,
      leaving the workforce to enjoy the grandchildren, putting himself out to pasture,
      her annuity has matured so she is done working, at seventy i have earned a rest,
      bowing out at the end of his final working decade,
      collecting the gold watch and going fishing,
      eligible for full superannuation and stepping down
    ]
