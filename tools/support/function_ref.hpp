#pragma once

#include <utility>

namespace warplab {

// A parameter that refers to a lambda for the length of a call, like C++26's std::function_ref.
// std::function would allocate, and compile some twenty helper functions for each lambda.
template <typename Signature>
class FunctionRef;

template <typename Result, typename... Arguments>
class FunctionRef<Result(Arguments...)> {
 public:
  template <typename Function>
  FunctionRef(const Function& function)
      : function_(&function), invoke_([](const void* erased, Arguments... arguments) {
          return static_cast<Result>(
              (*static_cast<const Function*>(erased))(std::forward<Arguments>(arguments)...));
        }) {}

  Result operator()(Arguments... arguments) const {
    return invoke_(function_, std::forward<Arguments>(arguments)...);
  }

 private:
  const void* function_;
  Result (*invoke_)(const void*, Arguments...);
};

}  // namespace warplab
