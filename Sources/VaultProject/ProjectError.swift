import VaultMigration

/// Why a project cannot be used or made. No case holds a value.
package enum ProjectError: Error, Equatable, Sendable {
    /// A fault in `vault.yaml`, or in a file that is adopted.
    case malformed(Place, cause: String)
    case unknownKey(Place, key: String, known: [String])
    case noProject
    /// `wanted` was typed, so it serves only to find the nearest name.
    case unknownEnvironment(path: String, wanted: String, known: [String])
    case unknownBase(Place, base: String, known: [String])
    case environmentExists(name: String, path: String)
    case tooManyVariables(path: String)
    /// The file's layout, such as an anchor on the line, keeps an edit from touching only what it names.
    case cannotEdit(path: String)
    case wouldBeMalformed(path: String, cause: String)
    case noEnvironmentChosen(path: String, known: [String])
    case noVault(project: String)
    case personalVault
    case vaultLinkLeadsOut(path: String)

    case alreadyAdopted(path: String)
    case unreadable(ImportError)
    case noEnvironments(path: String)
    case doesNotFit(environment: String, variable: String)
    case nothingToAdopt
    case entriesDiffer([String])
    case noSuchVariable
    case cannotBePlain(name: String, reason: String)
    case readBackDiffers(environment: String, variable: String)
}

/// A line of a file.
package struct Place: Hashable, Sendable, CustomStringConvertible {
    package let path: String
    package let line: Int

    package init(path: String, line: Int) {
        self.path = path
        self.line = line
    }

    package var description: String { "\(path):\(line)" }
}
