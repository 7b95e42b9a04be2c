import VaultCrypto
import VaultText

/// What the runner of GitHub Actions reads from a step's output and from `$GITHUB_ENV`.
package enum GitHubActions {
    /// An `::add-mask::` for each distinct secret. Short ones may be PINs and are masked too, since the runner lists
    /// the whole environment in the log of every later step.
    package static func masks(for variables: [Variable]) -> Bytes {
        var output = Bytes()
        var seen = Set<Bytes>()
        for value in variables.flatMap(\.secrets) where needsMask(value) && seen.insert(value).inserted {
            output += "::add-mask::".utf8
            output += value.flatMap { "%\r\n".utf8.contains($0) ? Bytes(PercentEncoding.encode([$0]).utf8) : [$0] }
            output.append(.lineFeed)
        }
        return output
    }

    /// The variables whose masks are so short that they will also hide ordinary text in the log.
    package static func withShortMasks(_ variables: [Variable]) -> [Variable] {
        variables.filter { $0.secrets.contains { $0.count < Pattern.shortest && needsMask($0) } }
    }

    /// The runner also masks each line of a secret by itself, so that one such as JSON's `{` is hidden all over the log.
    package static func withShortLines(_ variables: [Variable]) -> [Variable] {
        variables.filter { variable in
            variable.secrets.contains { secret in
                let lines = secret.split { $0 == .lineFeed || $0 == .carriageReturn }
                return secret.count >= Pattern.shortest
                    && lines.contains { (1..<Pattern.shortest).contains($0.count { !$0.isASCIISpace }) }
            }
        }
    }

    /// `$GITHUB_ENV` cannot unset a variable, and most programs take an empty one as unset. The AWS tools would look
    /// for a profile without a name.
    package static func canBeEmptied(_ name: String) -> Bool { name != "AWS_PROFILE" && name != "AWS_DEFAULT_PROFILE" }

    private static func needsMask(_ value: Bytes) -> Bool {
        let word = String(decoding: value.prefix(6), as: UTF8.self).lowercased()
        let isBoolean = ["true", "false", "yes", "no", "on", "off"].contains(word)
        return !isBoolean && !value.allSatisfy(\.isASCIISpace)
    }

    /// No value can foresee a random delimiter, so none can end its own block and set another variable.
    static func assignment(_ name: String, _ value: Bytes) throws(Unfitness) -> Bytes {
        let delimiter = "vault_" + Hex.encode(Random.bytes(16))
        return Bytes("\(name)<<\(delimiter)\n\(try Quoting.text(value))\n\(delimiter)\n".utf8)
    }

    /// The runner drops `NODE_OPTIONS` and puts its own variables back. Others, such as `GITHUB_TOKEN`, can be set.
    static func keepsForItself(_ name: String) -> Bool {
        let github = """
            ACTION ACTIONS ACTION_PATH ACTION_REF ACTION_REPOSITORY ACTOR ACTOR_ID API_URL BASE_REF ENV EVENT_NAME \
            EVENT_PATH GRAPHQL_URL HEAD_REF JOB OUTPUT PATH REF REF_NAME REF_PROTECTED REF_TYPE REPOSITORY \
            REPOSITORY_ID REPOSITORY_OWNER REPOSITORY_OWNER_ID RETENTION_DAYS RUN_ATTEMPT RUN_ID RUN_NUMBER SERVER_URL \
            SHA STATE STEP_SUMMARY TRIGGERING_ACTOR WORKFLOW WORKFLOW_REF WORKFLOW_SHA WORKSPACE
            """
        let runner = "ARCH DEBUG ENVIRONMENT NAME OS TEMP TOOL_CACHE TRACKING_ID WORKSPACE"
        let name = name.uppercased()
        for (prefix, own) in [("GITHUB_", github), ("RUNNER_", runner)] where name.hasPrefix(prefix) {
            return own.split(separator: " ").contains(name.dropFirst(prefix.count))
        }
        return name == "NODE_OPTIONS"
    }
}
