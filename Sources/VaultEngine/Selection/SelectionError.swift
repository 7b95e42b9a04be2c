import VaultCore

/// Why a selector of `run` or `env` gave nothing. By the habit of `env`, what follows a `=` may be a value, so no
/// message shows it.
package enum SelectionError: Error, Equatable, Sendable, CustomStringConvertible {
    case folderAsEntry(EntryName)
    case notAnAssignment
    case referenceNamesNoEntry(variable: String, EntryName)
    case leftOutOfTemporary(EntryName, field: String)
    case temporaryWithoutSet
    /// Output for other machines would hold these local entries, and nobody has said that it should.
    case localEntries([EntryName])

    package var description: String {
        switch self {
        case .folderAsEntry(let name): "'\(name)' is a folder, not an entry"
        case .notAnAssignment: "a selector with = in it names no entry"
        case .referenceNamesNoEntry(let variable, _): "the reference for \(variable) names no entry"
        case .leftOutOfTemporary(let name, let field): "temporary credentials leave out '\(name):\(field)'"
        case .localEntries(let names):
            "the output would hold your local '\(names[0])'" + (names.count > 1 ? " and \(names.count - 1) more" : "")
        case .temporaryWithoutSet: "--ttl, --scope and --path need an R2 set to be selected"
        }
    }
}

/// An error, with the file and line or the entry that it is about.
package struct PlacedError: Error {
    package let cause: any Error
    package let place: String

    package init(_ cause: any Error, at place: String) {
        self.cause = cause
        self.place = place
    }
}
