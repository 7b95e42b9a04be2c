import VaultEngine

extension PlacedError: Explainable {
    var failure: Failure {
        let failure = Failure(cause)
        return Failure(failure.status, "\(place): \(failure.message)", hint: failure.hint)
    }
}

extension SelectionError: Explainable {
    var failure: Failure {
        let (status, hint): (ExitStatus, String) =
            switch self {
            case .folderAsEntry(let name): (.notFound, "Select it as '\(name)/'.")
            case .notAnAssignment:
                (.notFound, "In VAR=REFERENCE, VAR is letters, digits and _, and does not start with a digit.")
            case .referenceNamesNoEntry: (.notFound, "It takes a name from `vault ls`, not a value.")
            case .leftOutOfTemporary: (.badInput, "Leave it out too, or do without --ttl, --scope and --path.")
            case .localEntries: (.conflict, "Add --shared for the team's values, or --local for your own.")
            case .temporaryWithoutSet: (.usage, "Select an r2 set, or leave out those options.")
            }
        return Failure(status, description, hint: hint)
    }
}
