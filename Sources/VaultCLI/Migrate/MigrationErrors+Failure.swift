import VaultMigration

extension ImportError: Explainable {
    var failure: Failure { Failure(.badInput, description, hint: hint) }

    /// `source` is the file's path, or what stands for it.
    func failure(in source: String) -> Failure { Failure(.badInput, "\(source): \(description)", hint: hint) }

    private var hint: String {
        switch cause {
        case .empty: "If it came through a pipe, check the command before it."
        case .notText: "Export a spreadsheet or a password database as CSV first."
        case .notUnicode: "Save the file as UTF-8."
        case .unknownFormat, .nothingFound: "`vault help import` lists the formats, and --format chooses one."
        case .encrypted(let tool): "Pipe the output of `\(tool == "sops" ? "sops decrypt" : "rclone config show")` in."
        case .cutShort, .badPropertyList: "Copy or export the file again."
        case .missingField: "Add what is missing, or take that part out of the file."
        case .newerExport: "Install a newer release."
        case .notOneEntry: "Use --prefix instead of --name."
        case .refused(let error): error.failure.hint ?? "Correct the file."
        case .expected, .unclosedQuote, .textAfterQuote, .repeated, .cellCount: "Correct the file, and try again."
        }
    }
}

extension ExportError: Explainable {
    var failure: Failure { Failure(.badInput, description, hint: "Use --format json, which holds everything.") }
}
