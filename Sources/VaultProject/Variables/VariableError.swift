import VaultCore

/// Why a variable cannot be read or changed. No case holds a value, and after each nothing has been written.
package enum VariableError: Error, Sendable {
    case unknown(String, environment: String, known: [String])
    case badName(cause: String)
    case noOverride(String, environment: String, known: [String])
    case onlyPersonal(String)
    case leftEmpty
    case changedMeanwhile([String])
    case cannotBePlain(String, reason: String)
    case notAReference
    /// The entry that would hold the variable holds something else.
    case entryTaken(EntryName, variable: String)
    /// A variable that was not named would change too.
    case alsoChanges(String, environment: String, entry: String?)
    case wouldNotRun([ProjectProblem])
    case composedDiffers(String, environment: String, parts: [String])
    case partOfSet(String, entry: String)
    case valuesDiffer([String], environment: String)
}
