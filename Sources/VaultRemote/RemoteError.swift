import VaultCore
import VaultSystem

/// Why a store could not be used. No case holds a secret, or any of the store's text but its error code.
package enum RemoteError: Error, Equatable, Sendable, CustomStringConvertible {
    /// Nothing was sent.
    case unusable(Unusable)
    case system(SystemError)
    case noCurl

    case unreachable(host: String, NetworkFault)
    case replyTooLarge
    case notS3

    case wrongSecret
    case unknownKey
    case badSessionToken
    case denied
    case notEntitled
    case noSuchBucket
    case wrongRegion
    /// How far this machine is ahead of the store, if the store told its time.
    case wrongClock(secondsAhead: Int64?)
    case throttled
    /// A retention rule of the bucket forbids the write.
    case objectLocked
    /// Other writes to the object kept getting in the way.
    case busy
    case refused(status: Int, code: String?)

    case ignoresPreconditions
    case noETag

    package var description: String {
        switch self {
        case .unusable(let reason): reason.description
        case .system(let error): error.description
        case .noCurl: "curl is not installed, or not on PATH"
        case .unreachable(let host, let fault): "cannot reach \(host): \(fault.description)"
        case .replyTooLarge: "the store's reply is past the size limit"
        case .notS3: "the endpoint does not answer as an S3 store does"
        case .wrongSecret: "wrong secret: the signature does not match this access key id"
        case .unknownKey: "unknown key: the store does not accept this access key id"
        case .badSessionToken: "the session token has expired or is not valid"
        case .denied: "no permission: the store denies this key access"
        case .notEntitled: "no permission: the account has no R2 subscription"
        case .noSuchBucket: "no such bucket at this endpoint"
        case .wrongRegion: "the bucket is in another region"
        case .wrongClock(nil): "wrong clock: the store refuses this machine's time"
        case .wrongClock(let seconds?):
            "wrong clock: this machine is \(abs(seconds)) s \(seconds > 0 ? "ahead of" : "behind") the store"
        case .throttled: "the store keeps answering that there are too many requests"
        case .objectLocked: "a lock rule of the bucket forbids replacing or deleting the object"
        case .busy: "the store keeps answering that another write to the object is under way"
        case .refused(let status, let code): "the store answered HTTP \(status)" + (code.map { " (\($0))" } ?? "")
        case .ignoresPreconditions: "the store does not honour conditional writes, so syncing could lose edits"
        case .noETag: "the store gives no ETag, so syncing could lose edits"
        }
    }
}

package enum NetworkFault: Equatable, Sendable, CustomStringConvertible {
    case unknownHost, proxy, proxyLogin, noConnection, timedOut, interrupted, handshake, certificate
    case curl(status: Int32)

    package var description: String {
        switch self {
        case .unknownHost: "no network, or no such host"
        case .proxy: "the proxy cannot be used"
        case .proxyLogin: "the proxy wants a login (HTTP 407)"
        case .noConnection: "no network, or the connection was refused"
        case .timedOut: "the request timed out"
        case .interrupted: "the connection broke"
        case .handshake: "the TLS handshake failed"
        case .certificate: "its TLS certificate cannot be verified"
        case .curl(let status): "curl ended with status \(status)"
        }
    }
}

/// What is wrong with a set, or with what was asked of it.
package enum Unusable: Equatable, Sendable, CustomStringConvertible {
    case notACredentialSet, notR2, alreadyTemporary
    case endpoint, publicEndpoint, account, region, noEndpoint, noBucket, bucket, objectKey, location, emptyPath,
        lifetime
    case field(String)

    package var description: String {
        switch self {
        case .notACredentialSet: "the entry is not an r2 or s3 credential set"
        case .notR2: "only an r2 set can give temporary credentials"
        case .alreadyTemporary: "a set with a session token cannot give temporary credentials"
        case .endpoint: "the endpoint is not of the form http[s]://HOST[:PORT][/PATH]"
        case .publicEndpoint: "the endpoint is the bucket's public address, which takes no S3 request"
        case .account: "accountId or jurisdiction cannot be part of a host name"
        case .region: "the region is not made of letters, digits and dashes"
        case .noEndpoint: "the region is auto, but no endpoint is given"
        case .noBucket: "the set names no bucket"
        case .bucket: "the bucket name is not made of letters, digits, dots, dashes and underscores"
        case .objectKey: "an object key holds 1 to 1,024 bytes"
        case .location: "a remote is written s3://BUCKET/KEY, and KEY names a file"
        case .emptyPath: "a path cannot be empty"
        case .lifetime: "a lifetime is from 1 second to 7 days"
        case .field(let name): "\(name) is empty or holds a character that cannot be sent"
        }
    }
}
