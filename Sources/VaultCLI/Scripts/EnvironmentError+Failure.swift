import VaultEnvironment

extension EnvironmentError: Explainable {
    var failure: Failure {
        let (status, hint) = advice
        return Failure(status, description, hint: hint)
    }

    private var advice: (ExitStatus, String) {
        switch self {
        case .clash("AWS_ACCESS_KEY_ID", _, _): (.conflict, "Select one set by its name, or each as PREFIX_=NAME.")
        case .clash: (.conflict, "Select them one by one, as NAME or VAR=REFERENCE, or rename one with `vault mv`.")
        case .reserved(let variable, _): (.badInput, "If you mean it, select it as \(variable)=REFERENCE.")
        case .noEndpoint(let name):
            (.badInput, "`vault show \(name.word)` shows them. An r2.dev address is no S3 endpoint.")
        case .unfit(_, _, .ownVariable), .unfit(_, _, .variableName):
            (
                .badInput,
                "Rename it: in vault.yaml or the env file, or as VAR=REFERENCE. `vault run` passes it as it is."
            )
        case .unfit: (.badInput, "`vault run --file VAR=REFERENCE` hands over any value, as a file.")
        case .holdsParentSecret: (.badInput, "Leave it out, or do without --ttl, --scope and --path.")
        case .badSecretName: (.usage, "See `vault help env`.")
        case .unclosedPlaceholder, .unknownFilter: (.badInput, "Write {{ vault://NAME }} or {{ vault://NAME | json }}.")
        case .malformedRequest: (.badInput, "This command is meant to be called by git or docker.")
        }
    }
}
