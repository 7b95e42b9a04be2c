import VaultCore
import VaultEngine
import VaultEnvironment

/// One line of a project that gives no value in one environment.
package struct ProjectProblem: Sendable {
    package enum Kind: Sendable {
        case outsideGrants, missing, conflict, unusable
        /// Only `check` finds these two, and `run` does not mind them.
        case gap, unused
    }

    package let kind: Kind
    package let environment: String?
    /// The variable, or the selector.
    package let name: String
    package let place: Place
    package let cause: String

    package var message: String { "\(place): \(name): \(cause)" }
}

extension ProjectProblem {
    /// Throws `error` on if it is about the vault as a whole, such as a missing key.
    init(_ error: any Error, about name: String, at place: Place, in environment: ProjectEnvironment) throws {
        guard let (kind, cause) = Self.judgement(of: error) else { throw error }
        self.init(kind: kind, environment: environment.name, name: name, place: place, cause: cause)
    }

    private static func judgement(of error: any Error) -> (Kind, String)? {
        switch error {
        case let error as VaultError:
            switch error {
            case .outsideGrants: (.outsideGrants, error.description)
            case .noEntry, .noField, .emptyFolder: (.missing, error.description)
            case .inConflict, .ambiguousReference: (.conflict, error.description)
            case .invalid(.name), .pastLimit(.nameBytes): (.unusable, error.description)
            default: nil
            }
        case let error as SelectionError:
            switch error {
            // The name can be shown: on a command line it might be a mistyped secret, but vault.yaml is committed.
            case .referenceNamesNoEntry(_, let name): (.missing, VaultError.noEntry(name).description)
            case .folderAsEntry, .notAnAssignment: (.missing, error.description)
            default: (.unusable, error.description)
            }
        case let error as EnvironmentError:
            if case .clash = error { (.conflict, error.description) } else { (.unusable, error.description) }
        default: nil
        }
    }
}

/// All that keeps one environment from running.
package struct UnresolvedProject: Error {
    package let problems: [ProjectProblem]

    package init(_ problems: [ProjectProblem]) { self.problems = problems }
}
