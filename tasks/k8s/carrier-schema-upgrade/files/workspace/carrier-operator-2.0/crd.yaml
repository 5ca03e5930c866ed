apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: carrieraccounts.carriers.example.com
spec:
  group: carriers.example.com
  scope: Namespaced
  names: {kind: CarrierAccount, plural: carrieraccounts, singular: carrieraccount}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [carrier, accountNumber]
              properties:
                carrier: {type: string}
                accountNumber: {type: string}
                cutOff: {type: string, description: Last collection of the day, pattern: "^[0-2][0-9]:[0-5][0-9]$"}
                retries: {type: integer, default: 3}
