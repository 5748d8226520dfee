name: kept
id: customerID
target: {column: Churn, left: Yes, stayed: No}
policy: {score: net_value, customer_value: {column: MonthlyCharges, periods: 12}, contact_cost: 2, currency: $}
columns:
  - {name: gender, type: category, levels: [Female, Male], protected: true}
  - {name: tenure, type: number, unit: month, minimum: 0, direction: lowers}
  - {name: MonthlyCharges, type: number, unit: $, lever: {weight: 3, step: -5%, up_to: 20%}}
  - name: Contract
    type: category
    levels: &terms [Month-to-month, One year, Two year]
    riskiest_first: *terms
    lever: {along: *terms}
actions:
  - id: ANNUAL
    family: contract
    label: a one-year contract
    eligible: {column: Contract, is: Month-to-month}
    changes: {column: Contract, to: One year}
    price: 40
    acceptance: 0.2
  - id: CALL
    family: care
    label: a welcome call
    assumed_effect: 0.05
    price: 8
    acceptance: 0.6
    variants: [{id: VISIT, label: a visit, assumed_effect: 0.1, price: 30}]
reasons:
  - {id: NEW, when: {column: tenure, at_most: 6}, answered_by: care}
  - id: OTHER
