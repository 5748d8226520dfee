# What managers can do to keep employees, on a table shaped like IBM's HR Employee Attrition.
#
# An employee's value, the prices, the acceptance rates and the assumed effect are illustrative
# starting values. Replace them with your own, then remove `illustrative` below.
name: attrition
description: Actions that a manager can take to keep an employee, ranked by expected net value.
noun: employee
period: 12 months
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
    words: [extra/long hour]
    type: category
    levels: ["No", "Yes"]
    riskiest_first: ["Yes", "No"]
    says: {"Yes": works overtime, "No": works no overtime}
    lever: {weight: 2, along: ["Yes", "No"], says: end overtime}
  - name: BusinessTravel
    label: business travel
    words: [travel, trip]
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
    words: [end/stop/drop/cut overtime, overtime offer/plan]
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
    words: [cut/less/reduce/reduced travel, fewer trip]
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
    words: [training, course]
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
    words: [pay/salary review/rise/raise/increase, raise]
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
    words: [stay chat/talk/interview, one on one, one to one, conversation]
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
