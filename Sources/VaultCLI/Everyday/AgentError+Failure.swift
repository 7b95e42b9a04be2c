import VaultEngine

extension AgentError: Explainable {
    var failure: Failure {
        let hint =
            switch self {
            case .system, .noFolder: "Set XDG_RUNTIME_DIR to a folder of your own."
            case .unsafeFolder: "Remove it, or make it yours with mode 0700."
            case .notAnswering: "End the process `vault agent`, which forgets its keys, and run `vault unlock`."
            case .otherVersion, .malformed: "`vault lock` ends it, and `vault unlock` starts a new one."
            }
        return Failure(.failed, description, hint: hint)
    }
}
