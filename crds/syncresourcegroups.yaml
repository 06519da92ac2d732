# Generated from SyncResourceGroup.java by: ./mvnw -pl crds test -Dcrds.update
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: syncresourcegroups.rowferry.io
spec:
  group: rowferry.io
  names:
    kind: SyncResourceGroup
    categories:
    - rowferry
    plural: syncresourcegroups
    shortNames:
    - srg
    singular: syncresourcegroup
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.maxConcurrentRuns
      name: Max Runs
      priority: 0
      type: integer
    - jsonPath: .spec.resources.limits.memory
      name: Memory
      priority: 0
      type: string
    - jsonPath: ".status.conditions[?(@.type==\"Ready\")].status"
      name: Ready
      priority: 0
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      priority: 0
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: "Where runs execute, and how many at once. The one named `default` serves the tasks that name none."
        properties:
          spec:
            properties:
              affinity:
                description: As in a pod's spec.
                properties:
                  nodeAffinity:
                    properties:
                      preferredDuringSchedulingIgnoredDuringExecution:
                        items:
                          properties:
                            preference:
                              properties:
                                matchExpressions:
                                  items:
                                    properties:
                                      key:
                                        type: string
                                      operator:
                                        type: string
                                      values:
                                        items:
                                          type: string
                                        type: array
                                    type: object
                                  type: array
                                matchFields:
                                  items:
                                    properties:
                                      key:
                                        type: string
                                      operator:
                                        type: string
                                      values:
                                        items:
                                          type: string
                                        type: array
                                    type: object
                                  type: array
                              type: object
                            weight:
                              type: integer
                              format: int32
                              minimum: -2147483648
                              maximum: 2147483647
                          type: object
                        type: array
                      requiredDuringSchedulingIgnoredDuringExecution:
                        properties:
                          nodeSelectorTerms:
                            items:
                              properties:
                                matchExpressions:
                                  items:
                                    properties:
                                      key:
                                        type: string
                                      operator:
                                        type: string
                                      values:
                                        items:
                                          type: string
                                        type: array
                                    type: object
                                  type: array
                                matchFields:
                                  items:
                                    properties:
                                      key:
                                        type: string
                                      operator:
                                        type: string
                                      values:
                                        items:
                                          type: string
                                        type: array
                                    type: object
                                  type: array
                              type: object
                            type: array
                        type: object
                    type: object
                  podAffinity:
                    properties:
                      preferredDuringSchedulingIgnoredDuringExecution:
                        items:
                          properties:
                            podAffinityTerm:
                              properties:
                                labelSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                        type: object
                                      type: array
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                matchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                mismatchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                namespaceSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                        type: object
                                      type: array
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                namespaces:
                                  items:
                                    type: string
                                  type: array
                                topologyKey:
                                  type: string
                              type: object
                            weight:
                              type: integer
                              format: int32
                              minimum: -2147483648
                              maximum: 2147483647
                          type: object
                        type: array
                      requiredDuringSchedulingIgnoredDuringExecution:
                        items:
                          properties:
                            labelSelector:
                              properties:
                                matchExpressions:
                                  items:
                                    properties:
                                      key:
                                        type: string
                                      operator:
                                        type: string
                                      values:
                                        items:
                                          type: string
                                        type: array
                                    type: object
                                  type: array
                                matchLabels:
                                  additionalProperties:
                                    type: string
                                  type: object
                              type: object
                            matchLabelKeys:
                              items:
                                type: string
                              type: array
                            mismatchLabelKeys:
                              items:
                                type: string
                              type: array
                            namespaceSelector:
                              properties:
                                matchExpressions:
                                  items:
                                    properties:
                                      key:
                                        type: string
                                      operator:
                                        type: string
                                      values:
                                        items:
                                          type: string
                                        type: array
                                    type: object
                                  type: array
                                matchLabels:
                                  additionalProperties:
                                    type: string
                                  type: object
                              type: object
                            namespaces:
                              items:
                                type: string
                              type: array
                            topologyKey:
                              type: string
                          type: object
                        type: array
                    type: object
                  podAntiAffinity:
                    properties:
                      preferredDuringSchedulingIgnoredDuringExecution:
                        items:
                          properties:
                            podAffinityTerm:
                              properties:
                                labelSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                        type: object
                                      type: array
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                matchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                mismatchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                namespaceSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                        type: object
                                      type: array
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                namespaces:
                                  items:
                                    type: string
                                  type: array
                                topologyKey:
                                  type: string
                              type: object
                            weight:
                              type: integer
                              format: int32
                              minimum: -2147483648
                              maximum: 2147483647
                          type: object
                        type: array
                      requiredDuringSchedulingIgnoredDuringExecution:
                        items:
                          properties:
                            labelSelector:
                              properties:
                                matchExpressions:
                                  items:
                                    properties:
                                      key:
                                        type: string
                                      operator:
                                        type: string
                                      values:
                                        items:
                                          type: string
                                        type: array
                                    type: object
                                  type: array
                                matchLabels:
                                  additionalProperties:
                                    type: string
                                  type: object
                              type: object
                            matchLabelKeys:
                              items:
                                type: string
                              type: array
                            mismatchLabelKeys:
                              items:
                                type: string
                              type: array
                            namespaceSelector:
                              properties:
                                matchExpressions:
                                  items:
                                    properties:
                                      key:
                                        type: string
                                      operator:
                                        type: string
                                      values:
                                        items:
                                          type: string
                                        type: array
                                    type: object
                                  type: array
                                matchLabels:
                                  additionalProperties:
                                    type: string
                                  type: object
                              type: object
                            namespaces:
                              items:
                                type: string
                              type: array
                            topologyKey:
                              type: string
                          type: object
                        type: array
                    type: object
                type: object
              env:
                description: "Environment variables for each pod. The values are plain text that every reader of this group can see, so put no secret here."
                items:
                  properties:
                    name:
                      description: The variable's name.
                      type: string
                    value:
                      description: "Its value, exactly as written. A reference such as $(OTHER) is not expanded."
                      type: string
                  type: object
                  required:
                  - name
                  - value
                type: array
              fsGroup:
                description: "A group that may write to the volumes. Pods do not run as root, so a new volume usually needs one."
                type: integer
                format: int32
                minimum: -2147483648
                maximum: 2147483647
              jobLabels:
                additionalProperties:
                  type: string
                description: Labels for each Job.
                type: object
              maxConcurrentRuns:
                description: "The most runs at once, of all the tasks in this group. Default: no limit but the connections'."
                type: integer
                format: int32
                minimum: -2147483648
                maximum: 2147483647
              nodeSelector:
                additionalProperties:
                  type: string
                description: The labels that a pod's node must have.
                type: object
              podAnnotations:
                additionalProperties:
                  type: string
                description: Annotations for each pod.
                type: object
              podLabels:
                additionalProperties:
                  type: string
                description: Labels for each pod.
                type: object
              priorityClassName:
                description: The pods' PriorityClass.
                type: string
              resources:
                description: "What each pod requests, and is limited to. The heap follows the memory limit. Default: requests of 250m CPU and 512Mi, and a limit of 1Gi."
                properties:
                  limits:
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      x-kubernetes-int-or-string: true
                    description: "As in a container's spec, such as {memory: 4Gi}."
                    type: object
                  requests:
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      x-kubernetes-int-or-string: true
                    description: "As in a container's spec, such as {cpu: 1, memory: 2Gi}."
                    type: object
                type: object
              runAsUser:
                description: "The user that pods run as. It cannot be root. Default 65532, unless the cluster assigns one."
                type: integer
                format: int32
                minimum: -2147483648
                maximum: 2147483647
              scratch:
                description: "The room for a run's temporary files, at /tmp. Default: the node's disk, with no limit."
                properties:
                  size:
                    anyOf:
                    - type: integer
                    - type: string
                    description: "The most that a run may use, such as 50Gi."
                    x-kubernetes-int-or-string: true
                  storageClassName:
                    description: "Gives each run a volume of this StorageClass, in place of the node's disk."
                    type: string
                type: object
                required:
                - size
              serviceAccountName:
                description: "The account of run pods, for a cloud identity. They get no API token. A planning pod has an account of its own."
                type: string
              supplementalGroups:
                description: "More groups for the pods' user, such as the one that owns the files on a shared volume. Unlike fsGroup, they never change a file."
                items:
                  type: integer
                  format: int32
                  minimum: -2147483648
                  maximum: 2147483647
                type: array
              tolerations:
                description: As in a pod's spec.
                items:
                  properties:
                    effect:
                      type: string
                    key:
                      type: string
                    operator:
                      type: string
                    tolerationSeconds:
                      type: integer
                    value:
                      type: string
                  type: object
                type: array
              topologySpreadConstraints:
                description: As in a pod's spec.
                items:
                  properties:
                    labelSelector:
                      properties:
                        matchExpressions:
                          items:
                            properties:
                              key:
                                type: string
                              operator:
                                type: string
                              values:
                                items:
                                  type: string
                                type: array
                            type: object
                          type: array
                        matchLabels:
                          additionalProperties:
                            type: string
                          type: object
                      type: object
                    matchLabelKeys:
                      items:
                        type: string
                      type: array
                    maxSkew:
                      type: integer
                      format: int32
                      minimum: -2147483648
                      maximum: 2147483647
                    minDomains:
                      type: integer
                      format: int32
                      minimum: -2147483648
                      maximum: 2147483647
                    nodeAffinityPolicy:
                      type: string
                    nodeTaintsPolicy:
                      type: string
                    topologyKey:
                      type: string
                    whenUnsatisfiable:
                      type: string
                  type: object
                  required:
                  - maxSkew
                  - topologyKey
                  - whenUnsatisfiable
                type: array
              volumes:
                description: "Claims to mount in each pod, for connections that are files."
                items:
                  properties:
                    claimName:
                      description: A PersistentVolumeClaim in this namespace.
                      type: string
                    mountPath:
                      description: "Where it appears in the pod, such as /data."
                      type: string
                    readOnly:
                      description: Default false.
                      type: boolean
                  type: object
                  required:
                  - claimName
                  - mountPath
                type: array
            type: object
            description: What you ask for.
          status:
            properties:
              conditions:
                description: Ready says that the spec is valid.
                items:
                  properties:
                    lastTransitionTime:
                      description: When the status last changed.
                      format: date-time
                      type: string
                    message:
                      description: The cause and the remedy.
                      type: string
                    observedGeneration:
                      description: The generation of the spec that this is about.
                      type: integer
                    reason:
                      description: "The cause, in one word."
                      type: string
                    status:
                      description: "True, False or Unknown."
                      type: string
                    type:
                      description: "Ready: the spec is in force. Reconciling: it is on its way. Stalled: it needs your help. Synced: how the latest runs went. Verified: what the latest comparison found."
                      type: string
                  type: object
                type: array
              observedGeneration:
                description: The generation of the spec that this status is about.
                type: integer
            type: object
            description: What the operator has seen and done.
            default:
              observedGeneration: -1
        type: object
        required:
        - spec
    served: true
    storage: true
    subresources:
      status: {}
